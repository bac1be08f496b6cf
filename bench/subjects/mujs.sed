# Edits a copy of MuJS's sources, which are compiled with quota.h.
# Count each instruction.
s|^\t\topcode = \*pc++;$|& if (!quota_allows(QUOTA_STEP)) js_rangeerror(J, "out of steps");|
# A regular expression backtracks inside one instruction. -1 is the matcher's own way to give up.
s|^\tif (depth > REG_MAXREC)$|\tif (depth > REG_MAXREC \|\| !quota_allows(QUOTA_SMALL_STEP))|
# A built-in walks a sparse array of any length inside one instruction too.
/^static int jsR_hasindex(/,/^{/s|^{|{ if (!quota_allows(QUOTA_SMALL_STEP)) js_rangeerror(J, "out of steps");|
# Stop the clock, which also seeds Math.random.
s|gettimeofday(&tv, NULL);|tv = (struct timeval){.tv_sec = 1000000000};|
s|J->seed = time(0) + 123;|J->seed = 123;|
# The zone is UTC. Working that out would give a process's first date a path of its own.
s|static int once = 1;|static int once = 0;|
