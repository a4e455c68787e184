-- The mail numbered `first` to `last`, each frame behind its length in four bytes.
CREATE TABLE parcels (
    first INTEGER PRIMARY KEY,
    last INTEGER NOT NULL,
    recipient TEXT NOT NULL,
    arrived INTEGER NOT NULL,
    frames BLOB NOT NULL
) STRICT;

INSERT INTO parcels
SELECT sequence, sequence, recipient, arrived,
       CAST(unhex(printf('%08x', length(frame))) || frame AS BLOB)
FROM mail;

DROP TABLE mail;
