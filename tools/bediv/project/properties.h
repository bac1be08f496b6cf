/* The properties whose results are in a folder, which may be one property's or a project's. */
#ifndef BEDIV_TOOL_PROJECT_PROPERTIES_H
#define BEDIV_TOOL_PROJECT_PROPERTIES_H

#include "store/builds.h"
#include "triage/history.h"

/* Adds their folders. It fails if there is none. */
bool properties_list_folders(const char *folder, struct strings *folders, struct error *error);

/* A property's findings, with those of its shards. The worst states come first. */
bool properties_load_findings(const char *folder, struct findings *findings, struct error *error);

/* Of a folder of shards that has not been merged, those of the shard with the most runs. */
bool properties_load_builds(const char *folder, struct builds *builds, struct error *error);

#endif
