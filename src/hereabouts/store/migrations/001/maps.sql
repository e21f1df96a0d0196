-- Maps. Everything here but made_places can be rebuilt from the map files.

CREATE TABLE maps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- rises with the order of adding
    path BLOB NOT NULL,  -- os.fsencode
    owner TEXT NOT NULL,
    private INTEGER NOT NULL,
    -- Only a ready map is read. A draft is half written or half deleted, and the next import sweeps it away.
    -- A replaced map has no places: its row says that the file need not be read again.
    state TEXT NOT NULL CHECK (state IN ('draft', 'ready', 'replaced')),
    replaced_by INTEGER,
    size INTEGER NOT NULL,
    modified_ns INTEGER NOT NULL,
    digest BLOB NOT NULL,
    has_bounds INTEGER NOT NULL DEFAULT 0,  -- the file states its box; otherwise it is the extent of its places
    is_extract INTEGER NOT NULL,  -- OpenStreetMap data, as opposed to a plan in GeoJSON
    as_of TEXT,  -- the date of the data, ISO in UTC
    -- In every box, west is in [-180, 180] and east may run past 180.
    south REAL NOT NULL,
    west REAL NOT NULL,
    north REAL NOT NULL,
    east REAL NOT NULL,
    first_place INTEGER NOT NULL,  -- its places have consecutive ids
    places INTEGER NOT NULL
);

CREATE TABLE map_places (
    id INTEGER PRIMARY KEY,
    map INTEGER NOT NULL,
    public_id TEXT NOT NULL,
    name TEXT,
    kinds TEXT NOT NULL,  -- joined by "|", the main kind first
    lat REAL NOT NULL,
    lon REAL NOT NULL,
    radius_m REAL NOT NULL,
    height_m REAL,
    address TEXT,
    entrances BLOB,  -- little-endian float64 (lat, lon) pairs, the main entrance first
    outline BLOB  -- WKB
);
CREATE INDEX map_places_by_public_id ON map_places (public_id);

CREATE VIRTUAL TABLE map_boxes USING rtree(place, south, north, west, east);

-- A place that a newer map repeats or no longer has. It is hidden from whoever sees that map.
CREATE TABLE map_hidden (
    place INTEGER NOT NULL,
    by_map INTEGER NOT NULL,
    PRIMARY KEY (place, by_map)
) WITHOUT ROWID;

CREATE TABLE map_names (
    key TEXT NOT NULL,
    how INTEGER NOT NULL,  -- 0 name, 1 alias, 2 part
    lat REAL NOT NULL,
    place INTEGER NOT NULL,
    lon REAL NOT NULL,
    map INTEGER NOT NULL,
    PRIMARY KEY (key, how, lat, place)
) WITHOUT ROWID;

-- Each distinct key, spelt forwards and backwards: a slip leaves one end of a name as it was.
CREATE TABLE map_spellings (
    backwards INTEGER NOT NULL,
    spelling TEXT NOT NULL,
    map INTEGER NOT NULL,
    PRIMARY KEY (backwards, spelling, map)
) WITHOUT ROWID;

-- The boxes of one kind, by latitude, so that a rare kind is found without passing every building on the way.
-- A box is at most reach_deg tall, which bounds how far south of a query its row can lie.
CREATE TABLE map_kind_groups (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    map INTEGER NOT NULL,
    reach_deg REAL NOT NULL,
    places INTEGER NOT NULL
);
CREATE INDEX map_kind_groups_by_kind ON map_kind_groups (kind);

CREATE TABLE map_kinds (
    kind_group INTEGER NOT NULL,
    south REAL NOT NULL,
    place INTEGER NOT NULL,
    north REAL NOT NULL,
    west REAL NOT NULL,
    east REAL NOT NULL,
    PRIMARY KEY (kind_group, south, place)
) WITHOUT ROWID;

-- The last day's downloads, to keep within a server's limit of fair use.
CREATE TABLE map_downloads (
    server TEXT NOT NULL,
    at_s REAL NOT NULL,
    bytes INTEGER NOT NULL
);

CREATE TABLE made_places (
    user TEXT NOT NULL,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    lat REAL NOT NULL,
    lon REAL NOT NULL,
    radius_m REAL NOT NULL,
    PRIMARY KEY (user, key)
);
