-- A file as schema version 1 wrote it. Every later release must open it, so never edit this.
CREATE TABLE themes (platform TEXT, user TEXT, theme TEXT NOT NULL, PRIMARY KEY (platform, user));
CREATE TABLE watched_chats (platform TEXT, chat TEXT, PRIMARY KEY (platform, chat));
CREATE TABLE answers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    platform TEXT NOT NULL,
    chat TEXT NOT NULL,
    user TEXT NOT NULL,
    question TEXT,
    digest TEXT NOT NULL,
    visibility TEXT NOT NULL,
    messages TEXT,
    created REAL NOT NULL
);
CREATE INDEX answers_by_question ON answers (platform, chat, question);
CREATE INDEX answers_by_age ON answers (created);
CREATE TABLE buttons (
    key TEXT PRIMARY KEY,
    answer INTEGER NOT NULL REFERENCES answers ON DELETE CASCADE,
    action TEXT NOT NULL
);
CREATE INDEX buttons_by_answer ON buttons (answer);
INSERT INTO themes VALUES ('discord', '1', 'dark');
INSERT INTO watched_chats VALUES ('discord', '10');
INSERT INTO answers VALUES (1, 'discord', '10', '1', '7', 'digest', 'public', '["10/8"]', 0);
INSERT INTO buttons VALUES
    ('a', 1, '["Annotate", {"formulas": [[1, "x", null]], "words": ""}]'),
    ('b', 1, '["Search", {"term": "area", "start": 3}]'),
    ('c', 1, '["SetTheme", {"theme": "dark"}]'),
    ('d', 1, '["Delete", {}]');
PRAGMA user_version = 1;
