# Edits a copy of fontconfig's sources.
s|^#endif /\* _FC_INT_H_ \*/$|#include "fontconfig_overrides.h"\n&|
# Expat would salt its hashes at random.
s|^\( *\)XML_SetUserData (p, &parse);$|&\n\1XML_SetHashSalt (p, 1);|
# FcFini forgets the unknown properties but not their numbers, and a loop runs up to the highest.
/^FcObjectFini (void)$/,/^{/s|^{|{ next_id = FC_MAX_BASE_OBJECT + FC_EXT_OBJ_INDEX;|
