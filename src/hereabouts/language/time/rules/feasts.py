"""The names of holidays."""

from hereabouts.language.time.chart import Rules
from hereabouts.language.time.meanings.feasts import Easter, Feast, Listed, OnDate, feast
from hereabouts.language.time.spans import UNIT_DAYS
from hereabouts.language.time.when import When

rules = Rules()

_EASTER, _ORTHODOX_EASTER = Easter(), Easter(orthodox=True)
_THANKSGIVING = Listed("Thanksgiving( Day)?", "US")
_EID_AL_FITR = Listed("Eid al-Fitr( Holiday)?", "SA")
_ISLAMIC_NEW_YEAR = Listed("Islamic New Year", "ID")
_LUNAR_NEW_YEAR = Listed(r"(Chinese|Lunar) New Year( \(Spring Festival\))?", "CN")
_EID = "eid|id al|ul|el|e?"

FEASTS = {
    "new year|years day?, yuandan": Feast("New Year's Day", OnDate(1, 1)),
    "new year|years eve, nye, hogmanay, silvester": Feast("New Year's Eve", OnDate(12, 31)),
    "epiphany, three kings day": Feast("Epiphany", OnDate(1, 6)),
    "orthodox christmas day?": Feast("Orthodox Christmas", OnDate(1, 7)),
    "australia day": Feast("Australia Day", OnDate(1, 26)),
    "groundhog day": Feast("Groundhog Day", OnDate(2, 2)),
    "st|saint? valentine|valentines '? day, valentines": Feast("Valentine's Day", OnDate(2, 14)),
    "international? women|womens day": Feast("International Women's Day", OnDate(3, 8)),
    "st|saint patrick|patricks|paddy|paddys day": Feast("St Patrick's Day", OnDate(3, 17)),
    "april fool|fools '? day?": Feast("April Fools' Day", OnDate(4, 1)),
    "pi day": Feast("Pi Day", OnDate(3, 14)),
    "ides of march": Feast("Ides of March", OnDate(3, 15)),
    "earth day": Feast("Earth Day", OnDate(4, 22)),
    "st|saint george|georges day": Feast("St George's Day", OnDate(4, 23)),
    "anzac day": Feast("Anzac Day", OnDate(4, 25)),
    "may day, international? workers '? day": Feast("May Day", OnDate(5, 1)),
    "cinco de mayo": Feast("Cinco de Mayo", OnDate(5, 5)),
    "juneteenth": Feast("Juneteenth", OnDate(6, 19)),
    "canada day": Feast("Canada Day", OnDate(7, 1)),
    "bastille day": Feast("Bastille Day", OnDate(7, 14)),
    "halloween, all hallows eve": Feast("Halloween", OnDate(10, 31)),
    "all saints '? day": Feast("All Saints' Day", OnDate(11, 1)),
    "all souls '? day": Feast("All Souls' Day", OnDate(11, 2)),
    "day of the dead": Feast("Day of the Dead", OnDate(11, 1), days=2),
    "bonfire night, guy fawkes night|day": Feast("Bonfire Night", OnDate(11, 5)),
    "veterans|veteran '? day, armistice|remembrance day": Feast("Armistice Day", OnDate(11, 11)),
    "st|saint nicholas day": Feast("St Nicholas Day", OnDate(12, 6)),
    "christmas|xmas eve": Feast("Christmas Eve", OnDate(12, 24)),
    "christmas|xmas|christmases day?, x mas": Feast("Christmas", OnDate(12, 25)),
    "christmas|xmas holidays|break|season|time|vacation, christmastime": Feast(
        "Christmas season", OnDate(12, 20), days=18
    ),
    "boxing day, st|saint stephen|stephens day": Feast("Boxing Day", OnDate(12, 26)),
    "kwanzaa": Feast("Kwanzaa", OnDate(12, 26), days=7),
    "mardi gras, shrove|fat|pancake tuesday, pancake day": Feast("Shrove Tuesday", _EASTER, -47),
    "ash wednesday": Feast("Ash Wednesday", _EASTER, -46),
    "lent": Feast("Lent", _EASTER, -46, days=46),
    "palm sunday": Feast("Palm Sunday", _EASTER, -7),
    "holy week": Feast("Holy Week", _EASTER, -7, days=7),
    "maundy|holy thursday": Feast("Maundy Thursday", _EASTER, -3),
    "good friday": Feast("Good Friday", _EASTER, -2),
    "holy|easter saturday, easter eve": Feast("Holy Saturday", _EASTER, -1),
    "easter|easters sunday|day?": Feast("Easter", _EASTER),
    "easter weekend": Feast("Easter weekend", _EASTER, -2, days=4),
    "easter holidays|break|vacation": Feast("Easter holidays", _EASTER, -8, days=16),
    "easter monday": Feast("Easter Monday", _EASTER, 1),
    "ascension day|thursday": Feast("Ascension Day", _EASTER, 39),
    "pentecost, whitsun, whit sunday": Feast("Pentecost", _EASTER, 49),
    "whit|pentecost monday": Feast("Whit Monday", _EASTER, 50),
    "trinity sunday": Feast("Trinity Sunday", _EASTER, 56),
    "corpus christi": Feast("Corpus Christi", _EASTER, 60),
    "mothering sunday": Feast("Mothering Sunday", _EASTER, -21),
    "orthodox easter sunday?": Feast("Orthodox Easter", _ORTHODOX_EASTER),
    "orthodox easter monday": Feast("Orthodox Easter Monday", _ORTHODOX_EASTER, 1),
    "orthodox good friday": Feast("Orthodox Good Friday", _ORTHODOX_EASTER, -2),
    "orthodox palm sunday": Feast("Orthodox Palm Sunday", _ORTHODOX_EASTER, -7),
    "lazarus saturday": Feast("Lazarus Saturday", _ORTHODOX_EASTER, -8),
    "clean monday": Feast("Clean Monday", _ORTHODOX_EASTER, -48),
    "martin luther king jr? day, mlk jr? day": Feast(
        "Martin Luther King Day", Listed("Martin Luther King Jr. Day", "US")
    ),
    "presidents|president '? day, washington|washingtons birthday": Feast(
        "Presidents' Day", Listed("Washington's Birthday", "US")
    ),
    "mother|mothers '? day": Feast("Mother's Day", Listed("Mother's Day", "US")),
    "father|fathers '? day": Feast("Father's Day", Listed("Father's Day", "US")),
    "memorial day": Feast("Memorial Day", Listed("Memorial Day", "US")),
    "victoria day": Feast("Victoria Day", Listed("Victoria Day", "CA")),
    "independence day": Feast("Independence Day", Listed("Independence Day", "US")),
    "labor|labour day": Feast("Labour Day", Listed("(International )?(Labou?r|Workers') Day", "US")),
    "columbus day, indigenous peoples '? day": Feast("Columbus Day", Listed("Columbus Day", "US")),
    "thanksgiving|thanksgivings day?, thanks giving day?": Feast("Thanksgiving", _THANKSGIVING),
    "black friday": Feast("Black Friday", _THANKSGIVING._replace(local=False), 1),
    "cyber monday": Feast("Cyber Monday", _THANKSGIVING._replace(local=False), 4),
    "chinese lunar? new year|years day?, lunar new year|years day?, spring festival": Feast(
        "Lunar New Year", _LUNAR_NEW_YEAR
    ),
    "chinese|lunar new year|years eve": Feast("Lunar New Year's Eve", _LUNAR_NEW_YEAR, -1),
    "lantern festival": Feast("Lantern Festival", _LUNAR_NEW_YEAR, 14),
    "qingming festival?, tomb sweeping day": Feast("Qingming", Listed("Tomb-Sweeping Day", "CN")),
    "dragon boat festival": Feast("Dragon Boat Festival", Listed("Dragon Boat Festival", "CN")),
    "mid autumn festival, moon festival": Feast("Mid-Autumn Festival", Listed("Mid-Autumn Festival", "CN")),
    "ramadan|ramadhan|ramazan|ramzan": Feast("Ramadan", _EID_AL_FITR, -30, days=30),
    f"eid, {_EID} fitr, eidul fitr": Feast("Eid al-Fitr", _EID_AL_FITR, days=3),
    f"{_EID} adha|azha, eidul adha|azha, bakrid": Feast("Eid al-Adha", Listed("Eid al-Adha( Holiday)?", "SA"), days=4),
    "islamic|hijri|muslim new year": Feast("Islamic New Year", _ISLAMIC_NEW_YEAR),
    "ashura": Feast("Ashura", _ISLAMIC_NEW_YEAR, 9),
    "isra and miraj": Feast("Isra and Mi'raj", Listed("Isra' and Mi'raj", "ID")),
    "mawlid": Feast("Mawlid", Listed("Prophet's Birthday", "ID")),
    "nowruz|norooz, persian new year": Feast("Nowruz", Listed("Nowruz", "IR")),
    "purim": Feast("Purim", Listed("Purim", "IL")),
    "passover|pesach": Feast("Passover", Listed("Pesach", "IL"), days=8),
    "lag baomer, lag ba omer": Feast("Lag BaOmer", Listed("Lag BaOmer", "IL")),
    "shavuot": Feast("Shavuot", Listed("Shavuot", "IL"), days=2),
    "tisha bav": Feast("Tisha B'Av", Listed("Tisha B'Av", "IL")),
    "rosh hashanah|hashana": Feast("Rosh Hashanah", Listed("Rosh Hashanah", "IL"), days=2),
    "yom kippur": Feast("Yom Kippur", Listed("Yom Kippur", "IL")),
    "sukkot|succot": Feast("Sukkot", Listed("Sukkot", "IL"), days=7),
    "simchat torah, shemini atzeret": Feast("Simchat Torah", Listed("Simchat Torah.*", "IL"), days=2),
    "hanukkah|hanukah|chanukah|hannukah": Feast("Hanukkah", Listed("Hanukkah", "IL"), days=8),
    "pongal, makar|makara sankranti": Feast("Makar Sankranti", Listed("Makar Sankranti", "IN")),
    "maha? shivaratri": Feast("Maha Shivaratri", Listed("Maha Shivaratri", "IN")),
    "holi": Feast("Holi", Listed("Holi", "IN")),
    "vaisakhi|baisakhi": Feast("Vaisakhi", Listed("Vaisakhi", "IN")),
    "vesak, buddha purnima": Feast("Vesak", Listed("Vesak( Day)?|Buddha Purnima", "IN")),
    "raksha bandhan": Feast("Raksha Bandhan", Listed("Raksha Bandhan", "IN")),
    "parsi new year": Feast("Parsi New Year", Listed("Parsi New Year", "IN")),
    "krishna? janmashtami": Feast("Janmashtami", Listed("Janmashtami.*", "IN")),
    "ganesh|ganesha chaturthi": Feast("Ganesh Chaturthi", Listed("Ganesh Chaturthi.*", "IN")),
    "ugadi, gudi padwa": Feast("Ugadi", Listed("Ugadi", "IN")),
    "ram|rama navami": Feast("Ram Navami", Listed("Ram Navami", "IN")),
    "onam": Feast("Onam", Listed("Onam", "IN")),
    "navratri|navaratri": Feast("Navratri", Listed("Dussehra", "IN"), -9, days=9),
    "dussehra|dasara|vijayadashami": Feast("Dussehra", Listed("Dussehra", "IN")),
    "diwali|deepavali": Feast("Diwali", Listed("Diwali|Deepavali", "IN")),
}
rules.words("FEAST", FEASTS)


@rules.add("DATE", "FEAST:which", examples={"Christmas": "every Christmas", "Easter 2019": "Easter (21 April 2019)"})
def _holiday(which: Feast) -> When:
    return When(feast, (which,), "holiday", which.days, UNIT_DAYS["year"])
