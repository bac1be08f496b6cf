// SQLite's dialect of SQL, for fuzzing:  ./harness fuzz --generator sql.g4
//
// A script starts with its tables, and names mostly come from a few fixed ones, so that statements
// refer to what exists. Nothing here attaches a database or names a file.
grammar sql;

options { caseInsensitive = true; }

script : (createTable ';' (insert ';')?)+ (statement ';')+ EOF ;

statement : query | change | definition | other ;
change : insert | update | delete ;
definition : createTable | createIndex | createView | createTrigger | createVirtual | alter | drop ;

// ---- Names ----

table : 't0' | 't1' ;
relation : table | anyRelation ;
anyRelation : table | 'v0' | 'w0' | 'sqlite_schema' | name ;
column : 'c0' | 'c1' | anyColumn ;
anyColumn : 'c0' | 'c1' | 'c2' | 'rowid' ;
columns : '(' column (',' column)* ')' ;
name : NAME | QUOTED_NAME ;
collation : 'collate' ('nocase' | 'binary' | 'rtrim') ;
direction : 'asc' | 'desc' ;

// ---- Definitions ----

createTable
    : 'create' 'temp'? 'table' ('if' 'not' 'exists')? table
      '(' 'c0' columnDetails ',' 'c1' columnDetails (',' 'c2' columnDetails)? (',' tableConstraint)? ')'
      tableOption?
    | 'create' 'table' 'if' 'not' 'exists' table '(' 'c0' ',' 'c1' ',' 'c2' ')'
    ;
tableOption : 'without' 'rowid' | 'strict' ;
columnDetails : type? columnConstraint? ;
type : 'integer' | 'int' | 'text' | 'real' | 'blob' | 'numeric' | 'any' | 'varchar' '(' INTEGER ')' ;

columnConstraint
    : 'primary' 'key' direction? onConflict? 'autoincrement'?
    | ('not' 'null' | 'unique') onConflict?
    | 'check' '(' expression ')'
    | 'default' (literal | '(' expression ')')
    | collation
    | reference
    | ('generated' 'always')? 'as' '(' expression ')' ('stored' | 'virtual')?
    ;

tableConstraint
    : ('primary' 'key' | 'unique') '(' indexed (',' indexed)* ')' onConflict?
    | ('constraint' name)? 'check' '(' expression ')'
    | 'foreign' 'key' columns reference
    ;

reference : 'references' table columns? ('on' ('delete' | 'update') action)* deferral? ;
deferral : 'deferrable' 'initially' ('deferred' | 'immediate') ;
action : 'set' ('null' | 'default') | 'cascade' | 'restrict' | 'no' 'action' ;
onConflict : 'on' 'conflict' resolution ;
resolution : 'rollback' | 'abort' | 'fail' | 'ignore' | 'replace' ;
indexed : column collation? direction? ;

createIndex : 'create' 'unique'? 'index' index 'on' table '(' key (',' key)* ')' where? ;
index : 'i0' | 'i1' ;
key : indexed | expression ;
createView : 'create' 'temp'? 'view' 'v0' columns? 'as' query ;
createVirtual : 'create' ('virtual' 'table' table 'using' name columns? | 'table' table 'as' query) ;

createTrigger
    : 'create' 'trigger' 'r0' ('before' | 'after' | 'instead' 'of')?
      ('delete' | 'insert' | 'update' ('of' column)?) 'on' relation
      ('for' 'each' 'row')? ('when' expression)? 'begin' (step ';')+ 'end'
    ;

step
    : query
    | 'insert' 'into' table columns? values
    | 'update' table 'set' assignments where?
    | 'delete' 'from' table where?
    | 'select' 'raise' '(' ('ignore' | ('abort' | 'fail' | 'rollback') ',' STRING) ')'
    ;

alter
    : 'alter' 'table' table
      ( 'rename' 'to' anyRelation
      | 'rename' 'column'? column 'to' (column | name)
      | 'add' 'column'? ('c2' | name) columnDetails
      | 'drop' 'column'? column
      )
    ;

drop : 'drop' ('table' ('if' 'exists')? table | 'index' index | 'view' 'v0' | 'trigger' 'r0') ;

other
    : ('begin' ('deferred' | 'immediate' | 'exclusive')? | 'commit' | 'rollback' ('to' 's0')?)
    | ('savepoint' | 'release') 's0'
    | ('analyze' | 'reindex') table?
    | 'vacuum'
    | 'explain' ('query' 'plan')? (query | change)
    | 'pragma' pragma ('=' (INTEGER | 'on' | 'off') | '(' (table | index) ')')?
    ;

pragma
    : 'integrity_check' | 'quick_check' | 'foreign_keys' | 'foreign_key_check' | 'foreign_key_list'
    | 'table_xinfo' | 'table_list' | 'index_list' | 'index_xinfo' | 'recursive_triggers'
    | 'auto_vacuum' | 'incremental_vacuum' | 'page_size' | 'cache_size' | 'journal_mode'
    | 'automatic_index' | 'reverse_unordered_selects' | 'case_sensitive_like' | 'optimize'
    ;

// ---- Changes ----

insert
    : 'insert' 'into' table '(' 'c0' ',' 'c1' ')' 'values' pair (',' pair)*
    | ('insert' ('or' resolution)? | 'replace') 'into' table columns?
      (values upsert? | query | 'default' 'values') returning?
    ;

pair : '(' operand ',' operand ')' ;
values : 'values' '(' expressions ')' (',' '(' expressions ')')* ;
upsert : 'on' 'conflict' columns? 'do' ('nothing' | 'update' 'set' assignments where?) ;
update : 'update' ('or' resolution)? table 'set' assignments from? where? returning? ;
assignments : assignment (',' assignment)* ;
assignment : column '=' expression | columns '=' '(' (expressions | query) ')' ;
delete : 'delete' 'from' table where? returning? ;
returning : 'returning' results ;

// ---- Queries ----

query : with? select (compound select)? orderBy? limit? ;
with : 'with' 'recursive'? 'w0' columns? 'as' ('not'? 'materialized')? '(' query ')' ;
compound : 'union' 'all'? | 'intersect' | 'except' ;
select : 'select' 'distinct'? results (from where? groupBy? | where?) ;
results : '*' | result (',' result)* ;
result : expression | expression 'as' column | table '.' '*' ;
from : 'from' source (joiner source ('on' expression | 'using' columns)?)* ;
source : relation | aliased ;

aliased
    : relation ('as' table)? ('indexed' 'by' index | 'not' 'indexed')?
    | '(' (query | values) ')' ('as' table)?
    | ('json_each' | 'json_tree') '(' expression ')'
    ;

joiner : ',' | 'natural'? (('left' | 'right' | 'full') 'outer'? | 'inner' | 'cross')? 'join' ;
where : 'where' expression ;
groupBy : 'group' 'by' expressions ('having' expression)? ;
orderBy : 'order' 'by' ordering (',' ordering)* ;
ordering : expression direction? ('nulls' ('first' | 'last'))? ;
limit : 'limit' literal ('offset' literal)? ;

// ---- Expressions ----

expressions : expression (',' expression)* ;
expression : operand | operand operator expression | predicate ;
operand : literal | column | compositeOperand ;

compositeOperand
    : (table | 'new' | 'old' | 'excluded') '.' column
    | ('-' | '+' | '~') operand
    | '(' ('not'? expression | expressions) ')'
    | 'exists'? '(' query ')'
    | 'cast' '(' expression 'as' type ')'
    | 'case' expression? ('when' expression 'then' expression)+ ('else' expression)? 'end'
    | call
    | aggregate
    ;

operator
    : '||' | '*' | '/' | '%' | '+' | '-' | '<<' | '>>' | '&' | '|' | '<' | '<=' | '>' | '>='
    | '=' | '==' | '!=' | '<>' | '->' | '->>' | 'and' | 'or' | 'is' 'not'? ('distinct' 'from')?
    ;

predicate
    : operand 'not'? ('like' operand ('escape' STRING)? | ('glob' | 'match') operand)
    | operand 'not'? 'between' operand 'and' operand
    | operand 'not'? 'in' ('(' (query | expressions)? ')' | relation)
    | operand ('isnull' | 'notnull' | collation)
    ;

call
    : unary '(' expression ')'
    | binary '(' expression ',' expression ')'
    | variadic '(' expressions ')'
    ;

unary
    : 'abs' | 'hex' | 'length' | 'lower' | 'upper' | 'quote' | 'typeof' | 'unicode' | 'zeroblob'
    | 'likely' | 'sign' | 'json' | 'json_valid' | 'json_quote' | 'json_type' | 'round' | 'trim'
    ;

binary
    : 'ifnull' | 'nullif' | 'instr' | 'round' | 'ltrim' | 'rtrim' | 'substr' | 'json_extract'
    | 'json_patch' | 'json_remove' | 'json_array_length'
    ;

variadic
    : 'coalesce' | 'char' | 'printf' | 'replace' | 'iif' | 'min' | 'max' | 'date' | 'time'
    | 'datetime' | 'julianday' | 'strftime' | 'json_array' | 'json_object' | 'json_set'
    ;

aggregate
    : (summary '(' 'distinct'? expression ')' | 'count' '(' '*' ')') ('filter' '(' where ')')? over?
    | (ranking '(' ')' | offset '(' expressions ')') over
    ;

summary : 'count' | 'sum' | 'total' | 'avg' | 'min' | 'max' | 'group_concat' | 'json_group_array' ;
ranking : 'row_number' | 'rank' | 'dense_rank' | 'percent_rank' | 'cume_dist' ;
offset : 'ntile' | 'lag' | 'lead' | 'first_value' | 'last_value' | 'nth_value' ;
over : 'over' '(' ('partition' 'by' expressions)? orderBy? frame? ')' ;
frame : ('rows' | 'range' | 'groups') (start | 'between' start 'and' finish) ('exclude' excluded)? ;
start : ('unbounded' | INTEGER) 'preceding' | 'current' 'row' ;
finish : ('unbounded' | INTEGER) 'following' | 'current' 'row' ;
excluded : 'no' 'others' | 'current' 'row' | 'group' | 'ties' ;

literal : '0' | '1' | INTEGER | REAL | STRING | BLOB | 'null' ;

// ---- Tokens ----

INTEGER : DIGIT+ ;
REAL : DIGIT+ '.' DIGIT* EXPONENT? | DIGIT+ EXPONENT ;
STRING : '\'' (~['\u0000] | '\'\'')* '\'' ;
BLOB : 'x\'' (HEX HEX)* '\'' ;
NAME : [a-z_] [a-z0-9_]* ;
QUOTED_NAME : '"' ~["\u0000]+ '"' ;

SPACE : [ \t\r\n]+ -> skip ;
COMMENT : ('--' ~[\r\n]* | '/*' .*? '*/') -> channel(HIDDEN) ;

fragment DIGIT : [0-9] ;
fragment HEX : [0-9a-f] ;
fragment EXPONENT : 'e' [+-]? DIGIT+ ;
