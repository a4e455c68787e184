-- Sums over the questions that wait for our reply. Triggers keep them, so that saying what waits for
-- the user counts nothing. The reason of a state that has none is ''.
CREATE TABLE open_totals (
    peer_key TEXT NOT NULL,
    relay TEXT NOT NULL,
    peer_id TEXT NOT NULL,
    progress TEXT NOT NULL,
    reason TEXT NOT NULL,
    is_read INTEGER NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (peer_key, relay, peer_id, progress, reason, is_read)
) STRICT, WITHOUT ROWID;
INSERT INTO open_totals
SELECT peer_key, relay, peer_id, progress, coalesce(progress_reason, ''), unread IS NULL, count(*)
FROM deliveries WHERE awaits = 'us' GROUP BY 1, 2, 3, 4, 5, 6;

-- A row that is inserted here is added to its sum.
CREATE VIEW open_changes (peer_key, relay, peer_id, progress, reason, unread, count) AS
SELECT NULL, NULL, NULL, NULL, NULL, NULL, NULL WHERE false;
CREATE TRIGGER add_open_change INSTEAD OF INSERT ON open_changes BEGIN
    INSERT INTO open_totals VALUES (new.peer_key, new.relay, new.peer_id, new.progress,
        coalesce(new.reason, ''), new.unread IS NULL, new.count)
    ON CONFLICT DO UPDATE SET count = count + new.count;
    DELETE FROM open_totals WHERE peer_key = new.peer_key AND count = 0;
END;

CREATE TRIGGER count_open AFTER INSERT ON deliveries WHEN new.awaits = 'us' BEGIN
    INSERT INTO open_changes
    VALUES (new.peer_key, new.relay, new.peer_id, new.progress, new.progress_reason, new.unread, 1);
END;
CREATE TRIGGER recount_open AFTER UPDATE ON deliveries WHEN 'us' IN (old.awaits, new.awaits) BEGIN
    INSERT INTO open_changes
    SELECT new.peer_key, new.relay, new.peer_id, new.progress, new.progress_reason, new.unread, 1
    WHERE new.awaits = 'us';
    INSERT INTO open_changes
    SELECT old.peer_key, old.relay, old.peer_id, old.progress, old.progress_reason, old.unread, -1
    WHERE old.awaits = 'us';
END;
CREATE TRIGGER uncount_open AFTER DELETE ON deliveries WHEN old.awaits = 'us' BEGIN
    INSERT INTO open_changes
    VALUES (old.peer_key, old.relay, old.peer_id, old.progress, old.progress_reason, old.unread, -1);
END;
