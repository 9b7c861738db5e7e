-- A small database in OSWorkflow's layout, with latin1 columns and one table and two columns renamed.
CREATE TABLE flows (ID bigint PRIMARY KEY, `KEY` varchar(60), STATE int) CHARSET latin1;
CREATE TABLE OS_CURRENTSTEP (
    ID bigint PRIMARY KEY, ENTRY_ID bigint, STEP_ID int, ACTION_ID int, OWNER varchar(35), START_DATE datetime,
    FINISH_DATE datetime, DUE_DATE datetime, STATUS varchar(40), CALLER varchar(35), INDEX (ENTRY_ID)) CHARSET latin1;
CREATE TABLE OS_HISTORYSTEP LIKE OS_CURRENTSTEP;
CREATE TABLE OS_CURRENTSTEP_PREV (ID bigint, PREVIOUS_ID bigint, PRIMARY KEY (ID, PREVIOUS_ID));
CREATE TABLE OS_HISTORYSTEP_PREV LIKE OS_CURRENTSTEP_PREV;
CREATE TABLE OS_PROPERTYENTRY (
    GLOBAL_KEY varchar(250), ITEM_KEY varchar(250), ITEM_TYPE tinyint, WORDS varchar(255), DATE_VALUE datetime,
    DATA_VALUE blob, FLOAT_VALUE float, NUMBER_VALUE numeric, PRIMARY KEY (GLOBAL_KEY, ITEM_KEY)) CHARSET latin1;

-- 7 waits at a join with one branch done, 8 is complete, and 90 was killed with its step left current.
INSERT INTO flows VALUES (7, 'w', 1), (8, 'w', 4), (90, 'w', 3);
INSERT INTO OS_HISTORYSTEP VALUES
    (20, 7, 1, 2, 'José', '2009-03-01 09:00:00', '2009-03-01 10:00:00', NULL, 'Done', 'José'),
    (21, 7, 2, 3, 'bo', '2009-03-01 10:00:00', '2009-03-02 11:00:00', NULL, 'Done', 'bo'),
    (23, 8, 1, 2, 'ann', '2009-04-01 09:00:00', '2009-04-01 10:00:00', NULL, 'Done', 'ann'),
    (24, 8, 2, 0, 'bo', '2009-04-01 10:00:00', NULL, NULL, 'Open', NULL),
    (25, 8, 3, -1, 'cy', '2009-04-01 10:00:00', '2009-04-03 08:00:00', NULL, 'Finished', 'cy');
INSERT INTO OS_CURRENTSTEP VALUES
    (22, 7, 3, 0, 'cy', '2009-03-01 10:00:00', NULL, '2100-01-01 08:00:00', 'Open', NULL),
    (26, 90, 1, 0, '', '2009-05-01 09:00:00', NULL, NULL, 'Open', NULL);
INSERT INTO OS_CURRENTSTEP_PREV VALUES (22, 20);
INSERT INTO OS_HISTORYSTEP_PREV VALUES (21, 20), (24, 23), (25, 23);
INSERT INTO OS_PROPERTYENTRY VALUES
    ('osff_7', 'boolean', 1, NULL, NULL, NULL, NULL, 1),
    ('osff_7', 'int', 2, NULL, NULL, NULL, NULL, -3),
    ('osff_7', 'long', 3, NULL, NULL, NULL, NULL, 9000000000),
    ('osff_7', 'double', 4, NULL, NULL, NULL, 0.1, NULL),
    ('osff_7', 'string', 5, 'café €', NULL, NULL, NULL, NULL),
    ('osff_7', 'Text', 6, '', NULL, NULL, NULL, NULL),
    ('osff_7', 'date', 7, NULL, '1960-05-06 08:00:00', NULL, NULL, NULL),
    ('osff_7', 'object', 8, NULL, NULL, X'ACED000570', NULL, NULL),
    ('osff_7', 'word', 8, NULL, NULL, X'ACED00057400026869', NULL, NULL),
    ('osff_7', 'data', 10, NULL, NULL, X'00FF', NULL, NULL),
    ('osff_8', 'scan', 10, NULL, NULL, REPEAT('x', 5000), NULL, NULL),
    ('settings', 'theme', 5, 'dark', NULL, NULL, NULL, NULL);
