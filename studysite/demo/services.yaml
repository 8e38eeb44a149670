# The services of three fictional countries. Each has a page for each aspect, on every site.
# An area has its everyday name, the name of the office behind it, and its services.
areas:
  - name: Passports and travel
    office: Division of Border Documents
    services: [Renew a passport, Replace a stolen passport, Get a child passport, Travel with a pet, Extend a visitor visa]
  - name: Driving and parking
    office: Division of Road User Affairs
    services: [Book a driving test, Register a car, Get a parking permit, Exchange a foreign driving licence, Appeal a parking fine]
  - name: Births, marriages and names
    office: Division of Civil Status Records
    services: [Order a birth certificate, Give notice of a marriage, Change your name, Register a death, Adopt a child]
  - name: Housing and waste
    office: Division of the Built Environment
    services: [Have a sofa collected, Build a garden shed, Join the housing list, Order a recycling bin, Fell a protected tree]
  - name: Work and business
    office: Division of Economic Undertakings
    services: [Register a company, Run a market stall, Get a taxi badge, Open a food business, Protect a trade mark]
  - name: Study and libraries
    office: Division of Human Capital
    services: [Get a student loan, Join the library, Have a diploma recognised, Take an evening class, Change school]
  - name: Health and care
    office: Division of Population Wellbeing
    services: [Get a health card, Become a foster carer, Borrow a wheelchair, See your medical records, Book a vaccination]
  - name: Leisure, fishing and animals
    office: Division of Natural Amenities
    services: [Get a fishing licence, Rent an allotment, Register a dog, Moor a boat, Hold a street party]

aspects:
  cost: {title: What it costs, fact: "The fee is {} crowns.", unit: crowns, values: [15, 25, 40, 55, 70, 90]}
  time: {title: How long it takes, fact: "It takes {} working days.", unit: working days, values: [3, 5, 10, 15, 20, 30]}
  age: {title: Minimum age, fact: "You must be at least {} years old.", unit: years, values: [14, 16, 17, 18, 21, 25]}
  place: {title: Which counter to go to, fact: "Go to counter {} in the town hall.", unit: "", values: [2, 4, 7, 9, 11, 12]}

questions:
  - {id: passport, service: Replace a stolen passport, aspect: time, text: "Your passport was stolen. How long does it take to replace it in {country}?"}
  - {id: parking, service: Get a parking permit, aspect: cost, text: "What does a parking permit cost in {country}?"}
  - {id: stall, service: Run a market stall, aspect: age, text: "What is the minimum age to run a market stall in {country}?"}
  - {id: birth, service: Order a birth certificate, aspect: place, text: "Which counter do you go to for a birth certificate in {country}?"}
  - {id: sofa, service: Have a sofa collected, aspect: cost, text: "What does it cost to have an old sofa collected as waste in {country}?"}
  - {id: fishing, service: Get a fishing licence, aspect: age, text: "What is the minimum age for a fishing licence in {country}?"}
  - {id: diploma, service: Have a diploma recognised, aspect: time, text: "After study abroad, how long does it take to have your diploma recognised in {country}?"}
  - {id: foster, service: Become a foster carer, aspect: age, text: "What is the minimum age to become a foster carer in {country}?"}
  - {id: company, service: Register a company, aspect: cost, text: "You are starting a business. What does it cost to register a company in {country}?"}
  - {id: dog, service: Register a dog, aspect: place, text: "Which counter do you go to in order to register a dog in {country}?"}
