// Changes to the settings or the loss, also in mid-run. Private to src/shell.
#pragma once

#include "shell/session/racers.h"

// Applies KEY=VALUE words (NULL-terminated) to the addressed racers as one change, or fails and
// changes nothing. Besides the settings, KEY may be `loss`, and `optimizer` takes `next` and
// `previous`.
bool change_apply(Session *session, char *const *assignments, GError **error);

// The same for a racer that has no run and is not yet in the session.
bool change_entrant(Session *session, Racer *entrant, char *const *assignments, GError **error);

// The settings of the first addressed racer, with `speed`.
Settings change_settings(Session *session);

// A setting's value for reading, with the number that `auto` or a schedule has made of the rate.
char *change_describe(Session *session, SettingKey key);
