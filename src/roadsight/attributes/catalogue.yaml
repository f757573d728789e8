# The makes and models that the `accurate` preset chooses among: for each make, its
# models by vehicle class. Written by a language model from general knowledge.
# To replace it, name a copy in site.yaml: `models: {catalogue: catalogue.yaml}`.
Abarth: {car: ["595", 124 Spider]}
Acura: {car: [ILX, Integra, MDX, NSX, RDX, RL, TL, TLX, TSX]}
Alexander Dennis: {bus: [Enviro200, Enviro400, Enviro500]}
Alfa Romeo: {car: ["147", "156", "159", Giulia, Giulietta, MiTo, Stelvio, Tonale]}
Aprilia: {motorcycle: [RS 660, RSV4, Tuono]}
Ashok Leyland: {truck: [Boss, Dost, Ecomet], bus: [Viking]}
Aston Martin: {car: [DB9, DB11, DBS, DBX, Vantage]}
Audi:
  car: [A1, A3, A4, A5, A6, A7, A8, e-tron, Q2, Q3, Q4 e-tron, Q5, Q7, Q8, R8, TT]
Bajaj: {motorcycle: [Boxer, Discover, Dominar, Platina, Pulsar]}
Bentley: {car: [Bentayga, Continental GT, Flying Spur, Mulsanne]}
Blue Bird: {bus: [All American, Vision]}
BMW:
  car: [1 Series, 2 Series, 3 Series, 4 Series, 5 Series, 6 Series, 7 Series, 8 Series,
    i3, i4, i8, iX, X1, X2, X3, X4, X5, X6, X7, Z3, Z4]
  motorcycle: [F 800 GS, R 1250 GS, R 1250 RT, S 1000 RR]
Buick: {car: [Century, Enclave, Encore, Envision, GL8, LaCrosse, LeSabre, Regal, Verano]}
BYD: {car: [Atto 3, Dolphin, Han, Qin, Seagull, Seal, Song, Tang], bus: [K9]}
Cadillac: {car: [ATS, CT5, CTS, DeVille, Escalade, Lyriq, SRX, XT4, XT5, XTS]}
Changan: {car: [Alsvin, CS35, CS55, CS75, Eado, UNI-T]}
Chery: {car: [Arrizo 5, QQ, Tiggo 4, Tiggo 7, Tiggo 8]}
Chevrolet:
  car: [Aveo, Blazer, Bolt, Camaro, Captiva, Cobalt, Colorado, Corvette, Cruze, Equinox,
    HHR, Impala, Malibu, Onix, S10, Silverado, Sonic, Spark, Suburban, Tahoe, Tracker,
    Trailblazer, Traverse, Trax, Volt]
  van: [Astro, Express]
Chrysler: {car: ["200", "300", Pacifica, PT Cruiser, Sebring, Town & Country, Voyager]}
Citroën:
  car: [AX, C1, C2, C3, C3 Aircross, C4, C4 Cactus, C4 Picasso, C5, C5 Aircross,
    C-Elysée, Saxo, Xantia, Xsara, Xsara Picasso, ZX]
  van: [Berlingo, Jumper, Jumpy]
Cupra: {car: [Born, Formentor, Terramar]}
Dacia: {car: [Duster, Jogger, Lodgy, Logan, Sandero, Spring], van: [Dokker]}
Daewoo: {car: [Lacetti, Lanos, Matiz, Nexia, Nubira]}
DAF: {truck: [CF, LF, XF, XG]}
Daihatsu:
  car: [Ayla, Move, Rocky, Sigra, Sirion, Tanto, Terios, Xenia]
  van: [Gran Max, Hijet]
Dodge:
  car: [Avenger, Caliber, Challenger, Charger, Dakota, Dart, Durango, Grand Caravan,
    Journey, Neon, Nitro]
Dongfeng: {truck: [Captain, Kinland]}
DS: {car: [DS 3, DS 4, DS 7]}
Ducati: {motorcycle: [Diavel, Monster, Multistrada, Panigale, Scrambler]}
Eicher: {truck: [Pro 2049, Pro 3015]}
FAW: {truck: [J6, J7]}
Ferrari: {car: ["458", "488", California, F430, Roma]}
Fiat:
  car: ["500", 500L, 500X, Argo, Brava, Bravo, Cronos, Palio, Panda, Punto, Seicento,
    Stilo, Strada, Tipo, Toro, Uno]
  van: [Doblò, Ducato, Fiorino, Scudo]
Ford:
  car: [Bronco, C-Max, Crown Victoria, EcoSport, Edge, Escape, Escort, Everest,
    Expedition, Explorer, F-150, Fiesta, Flex, Focus, Fusion, Galaxy, Ka, Kuga,
    Maverick, Mondeo, Mustang, Mustang Mach-E, Puma, Ranger, S-Max, Super Duty, Taurus]
  van: [E-Series, Transit, Transit Connect, Transit Custom]
  truck: [Cargo, F-650, F-Max]
Foton: {car: [Tunland], truck: [Auman, Aumark]}
Freightliner: {truck: [Cascadia, Columbia, Coronado, M2]}
Fuso: {truck: [Canter, Fighter, Super Great], bus: [Rosa]}
GAZ: {car: [Volga], van: [GAZelle, Sobol]}
Geely: {car: [Coolray, Emgrand, Monjaro, Okavango]}
Genesis: {car: [G70, G80, G90, GV70, GV80]}
Gillig: {bus: [Low Floor]}
GMC: {car: [Acadia, Canyon, Envoy, Sierra, Terrain, Yukon], van: [Savana]}
Great Wall: {car: [Poer, Wingle]}
Harley-Davidson: {motorcycle: [Fat Boy, Road King, Softail, Sportster, Street Glide]}
Haval: {car: [H6, H9, Jolion]}
Hero: {motorcycle: [Glamour, HF Deluxe, Passion, Splendor]}
Hino: {truck: [300 Series, 500 Series, 700 Series]}
Holden: {car: [Barina, Commodore, Ute]}
Honda:
  car: [Accord, Amaze, BR-V, Brio, City, Civic, CR-V, CR-Z, Element, Freed, HR-V,
    Insight, Jazz, N-Box, Odyssey, Passport, Pilot, Ridgeline, S2000, Stepwgn, Stream]
  motorcycle: [Activa, Africa Twin, Air Blade, Beat, CB500, CBR600RR, CG 125, Gold Wing,
    PCX, SH, Super Cub, Vario, Wave]
Hummer: {car: [H2, H3]}
Hyundai:
  car: [Accent, Creta, Elantra, Getz, Grandeur, HB20, i10, i20, i30, i40, Ioniq,
    Ioniq 5, Ioniq 6, ix35, Kona, Palisade, Santa Fe, Santro, Sonata, Tucson, Veloster,
    Venue]
  van: [H-1, Staria]
  truck: [Mighty, Porter, Xcient]
  bus: [County, Universe]
Infiniti: {car: [FX35, G37, Q50, QX50, QX60, QX80]}
International: {truck: [DuraStar, LoneStar, LT, ProStar]}
Isuzu: {car: [D-Max, MU-X, Panther, Trooper], truck: [Elf, Forward, Giga]}
Iveco: {van: [Daily], truck: [Eurocargo, S-Way, Stralis, Trakker], bus: [Crossway]}
Jaguar: {car: [E-Pace, F-Pace, F-Type, I-Pace, S-Type, X-Type, XE, XF, XJ, XK]}
Jeep:
  car: [Cherokee, Compass, Gladiator, Grand Cherokee, Liberty, Patriot, Renegade,
    Wagoneer, Wrangler]
KAMAZ: {truck: ["5490", "65115"]}
Kawasaki: {motorcycle: [KLX, Ninja, Versys, Z900]}
Kenworth: {truck: [T680, T800, T880, W900]}
Kia:
  car: [Carens, Carnival, Ceed, EV6, EV9, Forte, K5, Niro, Optima, Picanto, Rio, Seltos,
    Sonet, Sorento, Soul, Sportage, Stinger, Stonic, Telluride, Venga]
  truck: [Bongo]
KTM: {motorcycle: [390 Duke, 1290 Super Adventure, RC 390]}
Kymco: {motorcycle: [Agility, Like]}
Lada: {car: ["2107", Granta, Kalina, Largus, Niva, Priora, Samara, Vesta]}
Lamborghini: {car: [Aventador, Gallardo, Huracán, Urus]}
Lancia: {car: [Delta, Musa, Ypsilon]}
Land Rover:
  car: [Defender, Discovery, Discovery Sport, Freelander, Range Rover,
    Range Rover Evoque, Range Rover Sport, Range Rover Velar]
LEVC: {car: [TX]}
Lexus: {car: [CT, ES, GS, GX, IS, LC, LS, LX, NX, RC, RX, UX]}
Li Auto: {car: [L7, L9]}
Lincoln: {car: [Aviator, Continental, Corsair, MKX, MKZ, Navigator, Town Car]}
Lotus: {car: [Elise, Emira, Evora]}
LTI: {car: [TX4]}
Lucid: {car: [Air]}
Lynk & Co: {car: ["01", "03"]}
Mack: {truck: [Anthem, Granite, Pinnacle]}
Mahindra: {car: [Bolero, Scorpio, Thar, XUV300, XUV500, XUV700]}
MAN: {van: [TGE], truck: [TGA, TGL, TGM, TGS, TGX], bus: [Lion's City, Lion's Coach]}
Maserati: {car: [Ghibli, GranTurismo, Levante, Quattroporte]}
Maxus: {car: [T60], van: [Deliver 9, V80]}
Mazda:
  car: ["323", "626", BT-50, CX-3, CX-30, CX-5, CX-60, CX-7, CX-9, Mazda2, Mazda3,
    Mazda5, Mazda6, MX-5, RX-8]
McLaren: {car: [570S, 720S]}
Mercedes-Benz:
  car: [A-Class, AMG GT, B-Class, C-Class, CLA, CLK, CLS, E-Class, EQC, EQE, EQS,
    G-Class, GLA, GLB, GLC, GLE, GLK, GLS, M-Class, S-Class, SL, SLK]
  van: [Citan, Sprinter, V-Class, Vito]
  truck: [Actros, Arocs, Atego, Axor, Econic, Unimog]
  bus: [Citaro, Tourismo]
Mercury: {car: [Grand Marquis, Mariner, Milan, Sable]}
MG: {car: [HS, MG3, MG4, MG5, TF, ZR, ZS]}
Mini: {car: [Clubman, Cooper, Countryman, Paceman]}
Mitsubishi:
  car: [ASX, Attrage, Colt, Eclipse, Eclipse Cross, Galant, L200, Lancer, Mirage,
    Outlander, Pajero, Pajero Sport, Xpander]
  van: [Delica, L300]
New Flyer: {bus: [Xcelsior]}
Nio: {car: [ES6, ES8, ET5, ET7]}
Nissan:
  car: [350Z, 370Z, Almera, Altima, Ariya, Armada, Cube, Frontier, GT-R, Juke, Kicks,
    Leaf, Maxima, Micra, Murano, Navara, Note, Pathfinder, Patrol, Primera, Qashqai,
    Quest, Rogue, Sentra, Serena, Skyline, Tiida, Titan, Versa, X-Trail, Xterra]
  van: [NV200, NV350]
  truck: [Cabstar]
Opel:
  car: [Adam, Agila, Astra, Corsa, Crossland, Grandland, Insignia, Meriva, Mokka, Omega,
    Vectra, Zafira]
  van: [Combo, Movano, Vivaro]
Perodua: {car: [Alza, Axia, Bezza, Myvi]}
Peterbilt: {truck: ["379", "389", "567", "579"]}
Peugeot:
  car: ["106", "107", "108", "205", "206", "207", "208", "301", "306", "307", "308",
    "405", "406", "407", "508", "2008", "3008", "5008", RCZ]
  van: [Boxer, Expert, Partner, Rifter]
Piaggio: {motorcycle: [Beverly, Liberty, MP3, Zip], truck: [Ape]}
Polestar: {car: ["2", "3", "4"]}
Pontiac: {car: [Firebird, G6, Grand Am, Grand Prix, Vibe]}
Porsche: {car: ["911", Boxster, Cayenne, Cayman, Macan, Panamera, Taycan]}
Proton: {car: [Persona, Saga, Wira, X50, X70]}
Ram: {car: ["1500", "2500", "3500"], van: [ProMaster]}
Renault:
  car: ["19", Arkana, Austral, Captur, Clio, Espace, Fluence, Kadjar, Koleos, Kwid,
    Laguna, Mégane, Modus, Scénic, Symbol, Talisman, Triber, Twingo, Zoe]
  van: [Kangoo, Master, Trafic]
  truck: [Magnum, Midlum, Premium, T]
Rivian: {car: [R1S, R1T]}
Rolls-Royce: {car: [Cullinan, Ghost, Phantom, Wraith]}
Rover: {car: ["25", "45", "75", "200", "400"]}
Royal Enfield: {motorcycle: [Bullet, Classic 350, Himalayan, Interceptor]}
Saab: {car: [9-3, 9-5, "900"]}
Saturn: {car: [Aura, Ion, Vue]}
Scania: {truck: [G-series, P-series, R-series, S-series], bus: [Citywide]}
Scion: {car: [tC, xB]}
SEAT: {car: [Alhambra, Altea, Arona, Ateca, Ibiza, Leon, Mii, Tarraco, Toledo]}
Setra: {bus: [ComfortClass, TopClass]}
Shacman: {truck: [F3000, X3000]}
Sinotruk: {truck: [Howo, Sitrak]}
Škoda:
  car: [Citigo, Enyaq, Fabia, Felicia, Kamiq, Karoq, Kodiaq, Octavia, Rapid, Roomster,
    Scala, Superb, Yeti]
Smart: {car: [Forfour, Fortwo]}
Solaris: {bus: [Urbino]}
SsangYong: {car: [Korando, Musso, Rexton, Tivoli]}
Subaru: {car: [Ascent, BRZ, Crosstrek, Forester, Impreza, Legacy, Levorg, Outback, WRX]}
Suzuki:
  car: [Alto, Baleno, Brezza, Celerio, Ciaz, Dzire, Ertiga, Grand Vitara, Ignis, Jimny,
    S-Cross, Swift, SX4, Vitara, Wagon R]
  van: [APV, Eeco, Every]
  truck: [Carry]
  motorcycle: [Burgman, GSX-R, Hayabusa, V-Strom]
SYM: {motorcycle: [Jet, Symphony]}
Tata:
  car: [Altroz, Harrier, Indica, Nano, Nexon, Punch, Safari, Sumo, Tiago]
  truck: [Ace, LPT, Prima, Signa]
  bus: [Starbus]
Tesla: {car: [Cybertruck, Model 3, Model S, Model X, Model Y]}
Thomas: {bus: [Saf-T-Liner]}
Toyota:
  car: [4Runner, Alphard, Auris, Avalon, Avanza, Avensis, Aygo, bZ4X, C-HR, Camry,
    Celica, Corolla, Corolla Cross, Crown, Estima, Etios, FJ Cruiser, Fortuner, GT86,
    Highlander, Hilux, Innova, Land Cruiser, Land Cruiser Prado, Prius, Prius c, Probox,
    RAV4, Rush, Sequoia, Sienna, Sienta, Supra, Tacoma, Tundra, Venza, Verso, Vios,
    Voxy, Wish, Yaris, Yaris Cross]
  van: [HiAce, Proace]
  truck: [Dyna]
  bus: [Coaster]
Triumph: {motorcycle: [Bonneville, Street Triple, Tiger]}
TVS: {motorcycle: [Apache, Jupiter, Ntorq]}
UAZ: {car: [Hunter, Patriot], van: ["452"]}
UD Trucks: {truck: [Quester, Quon]}
Van Hool: {bus: [Astromega, EX]}
Vauxhall:
  car: [Astra, Cavalier, Corsa, Crossland, Grandland, Insignia, Meriva, Mokka, Vectra,
    Zafira]
  van: [Combo, Movano, Vivaro]
Vespa: {motorcycle: [GTS, Primavera, PX]}
VinFast: {car: [Fadil, Lux A2.0, VF 5, VF 8, VF e34]}
Volkswagen:
  car: [Amarok, Arteon, Atlas, Beetle, Bora, CC, Fox, Gol, Golf, ID.3, ID.4, Jetta,
    Lavida, Lupo, Passat, Polo, Santana, Saveiro, Scirocco, Sharan, T-Cross, T-Roc, Taos,
    Tiguan, Touareg, Touran, Up, Virtus]
  van: [Caddy, Crafter, ID. Buzz, Kombi, Multivan, Transporter]
  truck: [Constellation, Delivery]
Volvo:
  car: ["240", "850", C30, C40, EX30, S40, S60, S80, S90, V40, V50, V60, V70, V90, XC40,
    XC60, XC70, XC90]
  truck: [FH, FL, FM, FMX, VNL]
  bus: ["7900", "9700"]
Western Star: {truck: ["4900", "5700"]}
Wrightbus: {bus: [Gemini, New Routemaster, StreetLite]}
Wuling: {car: [Air EV, Almaz, Hongguang, Mini EV]}
XPeng: {car: [G6, G9, P7]}
Yamaha: {motorcycle: [Aerox, Exciter, Mio, MT-07, NMAX, Ténéré, TMAX, YBR125, YZF-R1]}
Yutong: {bus: [E12, ZK6122]}
