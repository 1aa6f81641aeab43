// What `where`, `weights`, `let` and `bound` say. A model keeps its own copy, which never changes,
// and every design of that model obeys it.
#pragma once

#include "expr/expr.h"
#include "linalg/bounds.h"

enum { MOST_LETS = 250 };

typedef struct {
    char *name, *text;
} Let;

typedef struct {
    char *name;
    double low, high; // infinite at an open end
} Bound;

typedef struct {
    char *where, *weights; // or NULL
    Let *lets;             // each follows those that it uses
    Bound *bounds;
    size_t let_count, bound_count;
} Clauses;

Clauses clauses_copy(const Clauses *clauses);
void clauses_clear(Clauses *clauses);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Clauses, clauses_clear)

// Each of these removes the clause if its text is NULL. After a failure, discard the clauses.
bool clauses_set_where(Clauses *clauses, const char *text, GError **error);
bool clauses_set_weights(Clauses *clauses, const char *text, GError **error);
bool clauses_set_let(Clauses *clauses, const char *name, const char *text, GError **error);
// `range` is LO..HI, with either end left off, or one value.
bool clauses_set_bound(Clauses *clauses, const char *name, const char *range, GError **error);

// The bounds of these coefficients (NULL-terminated), with no arrays if none has any.
Bounds clauses_bounds(const Clauses *clauses, const char *const *names);
// Fails on a bound that is for none of them.
bool clauses_check_bounds(const Clauses *clauses, const char *const *names, GError **error);

// The range as clauses_set_bound reads it.
char *bound_range_text(const Bound *bound);

// Makes each let stand for its expression in what is parsed into the pool, except those that are
// named in `hidden` (NULL-terminated, or NULL).
bool clauses_define_lets(const Clauses *clauses, ExprPool *pool, const char *const *hidden,
                         GError **error);

// Sets used[i] for each let that the text names, itself or through another. `text` may be NULL.
void clauses_mark_lets(const Clauses *clauses, const char *text, bool *used);

// All of them as commands on one line, which differs if they do; NULL if there are none.
char *clauses_text(const Clauses *clauses);
