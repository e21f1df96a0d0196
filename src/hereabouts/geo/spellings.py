"""The spellings and words that `names` treats specially."""

APOSTROPHES = str.maketrans("", "", "'`´‘’ʻʼʾʿ′")

# Letters that Unicode does not split into a base and an accent, as typed on an English keyboard.
LETTERS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "þ": "th", "ł": "l", "ı": "i", "ħ": "h", "ə": "a", "ŋ": "n"}
)

# Each line is one word: the form kept in keys, then its other forms. "St" is both "Saint" and "Street".
_SAME_WORDS = """
    st street saint sankt sint
    ste sainte
    rd road
    ave avenue av
    blvd boulevard bd
    ln lane
    dr drive doctor
    sq square
    pl place platz
    ct court
    cres crescent
    gdns gardens
    hwy highway
    pkwy parkway
    mt mount
    ft fort
    bldg building
    stn station
    hbf hauptbahnhof
    bhf bahnhof
    uni university univ universitat universitaet universite universidad universidade universita
    inst institute institut
    dept department
    intl international
    center centre ctr
    theater theatre
    harbor harbour
    gray grey
    no number nr
    n north
    s south
    e east
    w west
    ne northeast
    nw northwest
    se southeast
    sw southwest
    0 zero
    1 one first 1st
    2 two second 2nd ii
    3 three third 3rd iii
    4 four fourth 4th
    5 five fifth 5th
    6 six sixth 6th
    7 seven seventh 7th
    8 eight eighth 8th
    9 nine ninth 9th
    10 ten tenth 10th
    11 eleven eleventh 11th
    12 twelve twelfth 12th
    13 thirteen
    14 fourteen
    15 fifteen
    16 sixteen
    17 seventeen
    18 eighteen
    19 nineteen
    20 twenty
"""
_LEFT_OUT = ("the", "and", "und")
"""Words with no key: "Marks and Spencer" is then "Marks & Spencer", and "the Louvre" is "Louvre"."""

WORDS = {form: forms[0] for line in _SAME_WORDS.splitlines() for forms in [line.split()] for form in forms}
WORDS |= dict.fromkeys(_LEFT_OUT, "")

ENDINGS = {"strasse": "st", "str": "st", "platz": "pl"}
"""German joins these to the name: "Hauptstraße", "Hauptstr." and "Haupt Straße" are one street."""

STREET_WORDS = """
    street road avenue boulevard lane drive place square court crescent mews way close terrace row highway parkway
    weg gasse allee
"""

# Words that say what sort of place it is, and that people drop from either end of its name.
GENERIC_WORDS = """
    church cathedral chapel abbey basilica temple mosque synagogue parish
    university college school academy institute department faculty campus laboratory library
    building house hall tower centre palace castle bridge gate
    museum gallery theatre cinema stadium arena park garden gardens memorial monument statue
    hotel hostel inn restaurant cafe coffee bar pub tavern arms kitchen bakery shop store market supermarket
    hospital clinic pharmacy bank office offices company ltd limited inc plc gmbh
    station underground railway bus stop terminal airport international
    kirche dom schloss hochschule schule gebäude haus zentrum bibliothek bahnhof haltestelle gasthaus apotheke
    église cathédrale château musée gare parc jardin école tour palais
    chiesa duomo museo palazzo parco torre ristorante iglesia catedral palacio parque igreja museu
"""

LOCATING_WORDS = "at on in am an im"
JOINING_WORDS = f"{LOCATING_WORDS} of for für der des zu zum zur de du la le les del della di da do dos van voor"
