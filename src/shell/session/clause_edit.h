// Changes what `where`, `weights`, `let` or `bound` says. Private to src/shell.
#pragma once

#include "shell/session/state.h"

// Applies the text of a command to a copy of the clauses.
typedef bool ClauseEdit(Clauses *clauses, const char *text, GError **error);

// Gives the session's model the edited clauses, or fails and changes nothing. The run begins again,
// unless only lets have changed that it does not depend on.
bool clauses_edit(Session *session, ClauseEdit *edit, const char *text, GError **error);
