-- Recorded: what arrived, and the rules that were in force. Never changed.

CREATE TABLE rule_file (
  sha256 TEXT PRIMARY KEY,
  content BLOB NOT NULL
) STRICT;

CREATE TABLE rule_set (
  id TEXT NOT NULL,
  name TEXT NOT NULL,
  sha256 TEXT NOT NULL REFERENCES rule_file,
  PRIMARY KEY (id, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE recording (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  station TEXT,
  -- The begin message stays out of the chunks because it names the trainee.
  begin_json TEXT,
  -- Set while this recording repeats an exercise's id, and kept if its content clashes.
  repeats TEXT,
  -- For what a further source sent: the exercise that it belongs to.
  joins TEXT,
  open INTEGER NOT NULL DEFAULT 1,
  messages INTEGER NOT NULL DEFAULT 0,
  lost INTEGER NOT NULL DEFAULT 0,
  bytes INTEGER NOT NULL DEFAULT 0,
  -- When its first and its latest messages were published, in Unix milliseconds; if live.
  from_ms INTEGER,
  to_ms INTEGER
) STRICT;
CREATE INDEX recording_joined ON recording (joins) WHERE joins IS NOT NULL;
CREATE INDEX recording_by_time ON recording (station, from_ms) WHERE from_ms IS NOT NULL;
CREATE INDEX recording_set_aside ON recording (repeats)
  WHERE repeats IS NOT NULL OR begin_json IS NULL;

CREATE TABLE chunk (
  id INTEGER PRIMARY KEY,
  recording INTEGER NOT NULL REFERENCES recording ON DELETE CASCADE,
  position INTEGER NOT NULL,
  encoding TEXT NOT NULL,
  size INTEGER NOT NULL,
  checksum INTEGER NOT NULL,
  data BLOB NOT NULL,
  UNIQUE (recording, position)
) STRICT;

CREATE TABLE exercise (
  number INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  trainee TEXT,
  scenario TEXT NOT NULL,
  kind TEXT NOT NULL,
  started TEXT,
  recording INTEGER NOT NULL UNIQUE REFERENCES recording,
  rule_set TEXT,
  -- The scenario's file and rubric, as they were when the exercise began.
  scenario_set TEXT,
  -- `trainee` is this one unless a reassignment stands. The last two follow from decisions too.
  recorded_trainee TEXT,
  void INTEGER NOT NULL DEFAULT 0,
  signed INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX exercise_by_start ON exercise (started);
CREATE INDEX exercise_by_trainee ON exercise (trainee, started);
CREATE INDEX exercise_by_scenario ON exercise (scenario, started);
CREATE INDEX exercise_void ON exercise (id) WHERE void;

CREATE TABLE rejected (
  id INTEGER PRIMARY KEY,
  recording INTEGER REFERENCES recording ON DELETE SET NULL,
  station TEXT NOT NULL,
  received TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  reason TEXT NOT NULL,
  data BLOB NOT NULL
) STRICT;
CREATE INDEX rejected_by_recording ON rejected (recording);

-- Set up by staff.

-- Everyone who is on a class list or has had an exercise.
CREATE TABLE trainee (
  id TEXT PRIMARY KEY,
  name TEXT,
  class TEXT,
  background TEXT,
  listed INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

CREATE TABLE scenario (
  name TEXT PRIMARY KEY,
  rule_set TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE account (
  name TEXT PRIMARY KEY COLLATE NOCASE,
  role TEXT NOT NULL,
  trainee TEXT,
  password_hash TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE session (
  token_sha256 TEXT PRIMARY KEY,
  account TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
  expires INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- CURVE keys, in Z85. A station's secret key is never stored.
CREATE TABLE hub_key (
  public_key TEXT PRIMARY KEY,
  secret_key TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE station_key (
  public_key TEXT PRIMARY KEY,
  station TEXT NOT NULL,
  added TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
) STRICT, WITHOUT ROWID;

-- Decided: only ever added to. One decision may cover many exercises, with a row for each.

CREATE TABLE decision (
  id INTEGER NOT NULL,
  exercise TEXT NOT NULL,
  -- override, reassign, void, rubric, note, sign or undo.
  action TEXT NOT NULL,
  task TEXT,
  -- The verdict, the trainee, the rubric's rule set, the note, or the hash of what was signed.
  value TEXT,
  previous TEXT,
  undoes INTEGER,
  author TEXT NOT NULL,
  reason TEXT,
  made TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  PRIMARY KEY (id, exercise)
) STRICT, WITHOUT ROWID;
CREATE INDEX decision_by_exercise ON decision (exercise, undoes);

CREATE VIEW standing_decision AS
SELECT * FROM decision d
WHERE undoes ISNULL
  AND NOT EXISTS (SELECT 1 FROM decision WHERE exercise = d.exercise AND undoes = d.id);

-- Work in hand: where each sender has got to, and what is still to be computed.

CREATE TABLE source (
  id TEXT PRIMARY KEY,
  station TEXT NOT NULL,
  next_seq INTEGER NOT NULL,
  unreported_loss INTEGER NOT NULL,
  recording INTEGER REFERENCES recording ON DELETE SET NULL,
  refusal TEXT NOT NULL,
  -- Who began its exercise: 0 it has none, 1 the simulator, 2 the operator, 3 another sender.
  lead INTEGER NOT NULL,
  -- On the simulator's clock: its latest message, and the exercise's begin and planned end.
  clock_s REAL NOT NULL,
  begin_s REAL NOT NULL,
  end_s REAL,
  task TEXT,
  paused INTEGER NOT NULL,
  -- The exercise that it has joined; empty for whichever its station is recording.
  joins TEXT
) STRICT, WITHOUT ROWID;
CREATE INDEX source_by_station ON source (station);

CREATE TABLE station (
  name TEXT PRIMARY KEY,
  -- The operator's choices, and a run that starts with the simulator's next message.
  trainee TEXT,
  scenario TEXT,
  next_exercise TEXT,
  first_task TEXT,
  first_target TEXT,
  -- When the first three last changed. They do not apply to what was published earlier.
  chosen_ms INTEGER NOT NULL DEFAULT 0,
  -- From the hub. `picture` is records: the entities, and where they are and have lately been.
  last_exercise TEXT,
  heard_ms INTEGER,
  rate_hz REAL,
  picture BLOB
) STRICT;

CREATE TABLE job (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  -- In order of urgency: 0 adapt an exercise, 1 score a trainee, 2 score a cohort, 3 compact.
  stage INTEGER NOT NULL,
  subject TEXT NOT NULL,
  UNIQUE (stage, subject)
) STRICT;
CREATE INDEX job_queue ON job (stage, id);

-- Derived: rebuilt from the recorded facts by `davit rescore`.

CREATE TABLE task_outcome (
  exercise TEXT NOT NULL,
  task TEXT NOT NULL,
  position INTEGER NOT NULL,
  verdict TEXT NOT NULL,
  judge TEXT,
  target TEXT,
  start_s REAL,
  end_s REAL,
  reason TEXT,
  -- The adapter's verdict, which is `verdict` too unless an override stands.
  machine_verdict TEXT NOT NULL,
  PRIMARY KEY (exercise, task)
) STRICT, WITHOUT ROWID;
CREATE INDEX task_unsettled ON task_outcome (exercise) WHERE verdict = 'not_measurable';

CREATE TABLE measure (
  exercise TEXT NOT NULL,
  task TEXT NOT NULL,
  name TEXT NOT NULL,
  position INTEGER NOT NULL,
  value REAL,
  comparison TEXT NOT NULL,
  limit_value REAL,
  limit_source TEXT,
  verdict TEXT NOT NULL,
  t REAL,
  note TEXT,
  PRIMARY KEY (exercise, task, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE bn_evidence (
  exercise TEXT NOT NULL,
  variable TEXT NOT NULL,
  state TEXT NOT NULL,
  PRIMARY KEY (exercise, variable)
) STRICT, WITHOUT ROWID;

CREATE TABLE metric (
  exercise TEXT NOT NULL,
  name TEXT NOT NULL,
  value REAL,
  PRIMARY KEY (exercise, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE series (
  exercise TEXT NOT NULL,
  name TEXT NOT NULL,
  t REAL NOT NULL,
  value REAL,
  PRIMARY KEY (exercise, name, t)
) STRICT, WITHOUT ROWID;

CREATE TABLE fram_activity (
  exercise TEXT NOT NULL,
  position INTEGER NOT NULL,
  t REAL NOT NULL,
  from_function TEXT NOT NULL,
  to_function TEXT NOT NULL,
  aspect TEXT NOT NULL,
  output TEXT,
  PRIMARY KEY (exercise, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE warning (
  exercise TEXT NOT NULL,
  position INTEGER NOT NULL,
  text TEXT NOT NULL,
  PRIMARY KEY (exercise, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE bookmark (
  exercise TEXT NOT NULL,
  position INTEGER NOT NULL,
  t REAL NOT NULL,
  text TEXT,
  PRIMARY KEY (exercise, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE summary (
  exercise TEXT NOT NULL,
  name TEXT NOT NULL,
  data BLOB NOT NULL,
  UNIQUE (exercise, name)
) STRICT;

CREATE TABLE cohort (
  id INTEGER PRIMARY KEY,
  scenario TEXT NOT NULL,
  kind TEXT NOT NULL,
  variant TEXT NOT NULL,
  -- Grows whenever a member changes, which makes the members' stored scores stale.
  revision INTEGER NOT NULL DEFAULT 0,
  UNIQUE (scenario, kind, variant)
) STRICT;

CREATE TABLE cohort_member (
  exercise TEXT PRIMARY KEY,
  cohort INTEGER NOT NULL REFERENCES cohort,
  -- The cohort's revision when this run was last judged.
  judged_at INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX cohort_member_by_cohort ON cohort_member (cohort, judged_at);

CREATE TABLE score (
  exercise TEXT NOT NULL,
  scorer TEXT NOT NULL,
  name TEXT NOT NULL,
  value REAL,
  text TEXT,
  PRIMARY KEY (exercise, scorer, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX score_flagged ON score (exercise) WHERE text = 'flag';

-- Which build of a plugin, given which rules, produced an exercise's rows; or why it could not.
CREATE TABLE derivation (
  exercise TEXT NOT NULL,
  plugin TEXT NOT NULL,
  library_sha256 TEXT,
  rule_set TEXT,
  failure TEXT,
  PRIMARY KEY (exercise, plugin)
) STRICT, WITHOUT ROWID;
CREATE INDEX derivation_failed ON derivation (exercise) WHERE failure IS NOT NULL;

-- Issued: a run's first scores against its cohort, and signed debriefs. Rescoring leaves them alone.

CREATE TABLE signed_debrief (
  decision INTEGER PRIMARY KEY,
  exercise TEXT NOT NULL,
  json TEXT NOT NULL
) STRICT;

CREATE TABLE issued_score (
  exercise TEXT NOT NULL,
  scorer TEXT NOT NULL,
  name TEXT NOT NULL,
  value REAL,
  text TEXT,
  issued TEXT NOT NULL,
  library_sha256 TEXT NOT NULL,
  rule_set TEXT,
  PRIMARY KEY (exercise, scorer, name)
) STRICT, WITHOUT ROWID;

CREATE VIEW exercise_status AS
SELECT e.number, e.id AS exercise, e.trainee, e.scenario, e.kind, e.started, r.station,
       r.messages + (SELECT ifnull(sum(messages), 0) FROM recording WHERE joins = e.id) AS messages,
       r.lost + (SELECT ifnull(sum(lost), 0) FROM recording WHERE joins = e.id) AS lost,
       e.signed,
       CASE
         WHEN e.void THEN 'void'
         WHEN r.open THEN 'recording'
         WHEN EXISTS (SELECT 1 FROM job WHERE stage = 0 AND subject = e.id)
           OR EXISTS (SELECT 1 FROM job WHERE stage = 1 AND subject = e.trainee)
           OR EXISTS (SELECT 1 FROM cohort_member WHERE exercise = e.id AND judged_at IS NULL)
           THEN 'pending'
         WHEN EXISTS (SELECT 1 FROM derivation WHERE exercise = e.id AND failure IS NOT NULL)
           THEN 'failed'
         ELSE 'scored'
       END AS state
FROM exercise e JOIN recording r ON r.id = e.recording;
