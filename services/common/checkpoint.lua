-- KEYS: a partition's checkpoint, and its stage's progress by camera.
-- ARGV: the writer's epoch; the head that it last wrote, or '' to write all anew; the new
-- head; the number of states; cameras with their states; cameras with their progress.
if tonumber(redis.call('HGET', KEYS[1], 'epoch') or 0) > tonumber(ARGV[1]) then
  return 'superseded'
end
if ARGV[2] == '' then
  redis.call('DEL', KEYS[1])
elseif redis.call('HGET', KEYS[1], 'head') ~= ARGV[2] then
  return 'forgotten'
end
redis.call('HSET', KEYS[1], 'epoch', ARGV[1], 'head', ARGV[3])
local states_end = 4 + 2 * tonumber(ARGV[4])
for index = 5, states_end, 2 do
  redis.call('HSET', KEYS[1], 'state:' .. ARGV[index], ARGV[index + 1])
end
for index = states_end + 1, #ARGV, 2 do
  redis.call('HSET', KEYS[2], ARGV[index], ARGV[index + 1])
end
return 'saved'
