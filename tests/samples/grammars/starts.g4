grammar starts;
pair : '(' item ',' item ')' '!' ;
list : item+ EOF ;
item : WORD ('.' | EOF) | '[' item* ']' ;
WORD : [a-z]+ ;
SPACE : ' ' -> skip ;
