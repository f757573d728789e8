# The simulated cameras: each file is played over and over, at its own pace.
logLevel: warn
rtspAddress: 0.0.0.0:8554
rtspTransports: [tcp]
rtmp: false
hls: false
webrtc: false
srt: false
authInternalUsers:
  - {user: any, ips: [127.0.0.1], permissions: [{action: publish}]}
  - {user: any, permissions: [{action: read}]}
pathDefaults:
  runOnInitRestart: true
paths:
  gantry: &played
    runOnInit: >-
      ffmpeg -loglevel error -re -stream_loop -1 -i /data/demo/$MTX_PATH.mp4 -c copy
      -rtsp_transport tcp -f rtsp rtsp://127.0.0.1:8554/$MTX_PATH
  junction: *played
  kerbside: *played
