grammar sums;
sum : sum ('+' | '-') sum | '(' sum ')' | NAME ('[' sum (',' sum)* ']')? | NUMBER ;
NAME : [a-z]+ ;
NUMBER : [0-9]+ ;
SPACE : ' ' -> skip ;
