-- Derived: the run was cut short, or its end never arrived.
ALTER TABLE exercise ADD COLUMN aborted INTEGER NOT NULL DEFAULT 0;

INSERT OR IGNORE INTO job (stage, subject)
SELECT 0, e.id FROM exercise e JOIN recording r ON r.id = e.recording WHERE NOT open ORDER BY number;
