grammar blocks;
tokens { INDENT, DEDENT }
text : line+ EOF ;
line : WORD+ NEWLINE | WORD ':' NEWLINE INDENT line+ DEDENT ;
WORD : [a-z]+ ;
NEWLINE : '\n' ' '* ;
SPACE : ' ' -> skip ;
