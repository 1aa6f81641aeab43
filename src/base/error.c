#include "base/error.h"

#include "base/text.h"

enum { MOST_CHOICES_LISTED = 20 };

G_DEFINE_QUARK(ravine_error, ravine_error)

bool fail_unknown(GError **error, const char *kind, const char *word, const char *const *known) {
    const char *nearest = text_nearest(word, known);
    if (nearest) {
        return fail(error, "unknown %s '%s'; did you mean '%s'?", kind, word, nearest);
    }
    g_autoptr(GString) choices = g_string_new(NULL);
    size_t listed = 0;
    for (; known[listed] && listed < MOST_CHOICES_LISTED; listed++) {
        g_string_append_printf(choices, "%s%s", listed ? ", " : "; choose from ", known[listed]);
    }
    return fail(error, "unknown %s '%s'%s%s", kind, word, choices->str,
                known[listed] ? ", ..." : "");
}
