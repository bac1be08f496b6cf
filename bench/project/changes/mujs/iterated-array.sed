# A combination: garbage is collected inside a for-in loop over an array that is not extensible.
/^\t\tjsG_markobject(J, mark, obj->u.iter.target);$/a\
\t\t/* an array that cannot grow has no use for its spare capacity */\
\t\tif (obj->u.iter.target->type == JS_CARRAY && !obj->u.iter.target->extensible) {\
\t\t\tassert(obj->u.iter.target->u.a.simple);\
\t\t\tobj->u.iter.target->u.a.capacity = obj->u.iter.target->u.a.length;\
\t\t}
