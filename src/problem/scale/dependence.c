#include "problem/scale/dependence.h"

#include "problem/build.h"
#include "problem/scale/term_summary.h"

#include <gsl/gsl_linalg.h>
#include <math.h>

// NIST's Filip, which can be fitted, lies at 3e-10, and exact dependence under 2e-15.
static const double DEPENDENT_BELOW = 1e-12;
// Smaller entries of a standardised factor are rounding, and would nudge a finished intercept.
static const double ROUNDING = 1e-14;
enum { MOST_NAMED = 6 };

// Reflects rows `top` to `column` so that the column has nothing below row `top`.
static void clear_below(Matrix *factor, size_t top, size_t column) {
    if (top == column) {
        return;
    }
    gsl_matrix_view all = matrix_view(factor);
    const size_t height = column - top + 1;
    gsl_vector_view head = gsl_matrix_subcolumn(&all.matrix, column, top, height);
    const double tau = gsl_linalg_householder_transform(&head.vector);
    if (column + 1 < factor->columns) {
        gsl_matrix_view rest = gsl_matrix_submatrix(&all.matrix, top, column + 1, height,
                                                    factor->columns - column - 1);
        gsl_linalg_householder_hm(tau, &head.vector, &rest.matrix);
    }
    for (size_t i = top + 1; i <= column; i++) {
        matrix_row(factor, i)[column] = 0;
    }
}

// Whether the column is a mix of the first `count` columns of `kept`; `mix` is how much of each.
static bool is_dependent(const Matrix *factor, size_t column, const Matrix *kept, size_t count,
                         double *mix) {
    double left_over = 0;
    for (size_t i = 0; i <= column; i++) {
        mix[i] = matrix_row(factor, i)[column];
        left_over = i < count ? 0 : hypot(left_over, mix[i]);
    }
    triangle_solve(kept, count, mix);
    return left_over < DEPENDENT_BELOW * (1 + vector_norm(mix, count));
}

static void clear_left_out(void *data) {
    free(((LeftOutTerm *)data)->shares);
}

static void leave_out(Problem *problem, size_t term, const double *mix) {
    TermSummary *summary = problem->terms;
    const double *centres = summary->standard.centres, *sizes = summary->standard.sizes;
    double *shares = doubles_new(problem->coefficient_count), constant = centres[term];
    for (size_t k = 0; k < problem->dimension && isfinite(sizes[term]); k++) {
        const size_t other = problem->coefficient_of[k];
        shares[k] = mix[k] * sizes[term] / sizes[other];
        constant -= shares[k] * centres[other];
    }
    shares[0] += constant;
    g_array_append_val(summary->left_out, ((LeftOutTerm){term, shares}));
}

static void keep_column(Matrix *factor, size_t column, Matrix *kept, size_t place) {
    clear_below(factor, place, column);
    for (size_t i = 0; i <= place; i++) {
        matrix_row(kept, i)[place] = matrix_row(factor, i)[column];
    }
}

// Gives a positive diagonal, so that whitened axes point the way of their terms.
static void tidy(Matrix *factor, bool has_intercept) {
    for (size_t i = 0; i < factor->rows; i++) {
        double *row = matrix_row(factor, i);
        const double sign = row[i] < 0 ? -1 : 1;
        for (size_t j = i; j < factor->columns; j++) {
            row[j] = has_intercept && i == 0 && fabs(row[j]) < ROUNDING ? 0 : sign * row[j];
        }
    }
}

static void note_left_out(Problem *problem, GPtrArray *names, const char *one, const char *many) {
    if (names->len == 0) {
        return;
    }
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < MIN(names->len, MOST_NAMED); i++) {
        g_string_append_printf(list, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    }
    if (names->len > MOST_NAMED) {
        g_string_append_printf(list, " and %u more", names->len - MOST_NAMED);
    }
    add_note(problem->notes, "%s %s, so the fit goes on without %s", list->str,
             names->len == 1 ? one : many, names->len == 1 ? "it" : "them");
}

static void note_few_rows(Problem *problem, size_t terms) {
    if (problem->options.l2 > 0 || 5 * terms < 4 * problem->rows || terms < 2 ||
        (terms < problem->rows && problem->rows < 10)) {
        return;
    }
    add_note(problem->notes,
             "%zu coefficients on %zu rows: the fit is %sunderdetermined, and a low loss "
             "proves little; `set l2 0.01` steadies it and `set holdout 0.2` tests it",
             terms, problem->rows, terms < problem->rows ? "nearly " : "");
}

// Whether the others could not make up for the term, or it for them, with no regard to the bounds.
static bool meets_bounds(const Problem *problem, size_t term, const double *mix) {
    bool meets = problem_bounds_coefficient(problem, term) ||
                 (problem->task.design->has_intercept && problem_bounds_coefficient(problem, 0));
    for (size_t k = 0; k < problem->dimension; k++) {
        meets |=
            problem_bounds_coefficient(problem, problem->coefficient_of[k]) && fabs(mix[k]) > 1e-9;
    }
    return meets;
}

// Returns how many terms are constant.
static size_t choose_terms(Problem *problem) {
    TermSummary *summary = problem->terms;
    const size_t count = problem->coefficient_count;
    g_auto(Matrix) factor = summary->factor;
    g_auto(Matrix) kept = matrix_new(count + 1, count + 1);
    g_auto(Doubles) mix = doubles_new(count);
    g_autoptr(GPtrArray) constant = g_ptr_array_new();
    g_autoptr(GPtrArray) dependent = g_ptr_array_new();
    summary->left_out = g_array_new(FALSE, FALSE, sizeof(LeftOutTerm));
    g_array_set_clear_func(summary->left_out, clear_left_out);
    for (size_t j = 0; j < count; j++) {
        const bool is_constant = isinf(summary->standard.sizes[j]);
        const bool redundant =
            !summary->singular && is_dependent(&factor, j, &kept, problem->dimension, mix);
        // A penalty decides between dependent terms, and a formula's may part as it moves.
        const bool is_needless = problem_is_linear(problem) &&
                                 (is_constant || (redundant && !problem_is_penalised(problem)));
        if (is_needless && meets_bounds(problem, j, mix)) {
            add_note(problem->notes, "%s is %s, so only the bounds can settle its coefficient",
                     problem->names[j],
                     is_constant ? "constant" : "made up of the terms before it");
        } else if (is_needless) {
            g_ptr_array_add(is_constant ? constant : dependent, problem->task.design->names[j]);
            leave_out(problem, j, mix);
            continue;
        }
        summary->singular |= redundant;
        keep_column(&factor, j, &kept, problem->dimension);
        problem->coefficient_of[problem->dimension++] = j;
    }
    keep_column(&factor, count, &kept, problem->dimension);
    summary->factor = matrix_corner(&kept, problem->dimension + 1, problem->dimension + 1);
    tidy(&summary->factor, problem->task.design->has_intercept);
    note_left_out(problem, constant, "is constant", "are constant");
    note_left_out(problem, dependent, "is made up of the terms before it",
                  "are made up of the terms before them");
    return constant->len;
}

bool dependence_resolve(Problem *problem, GError **error) {
    const size_t count = problem->coefficient_count;
    const bool has_factor = problem->terms->factor.values != NULL;
    for (size_t j = 0; !has_factor && j < count; j++) {
        problem->coefficient_of[problem->dimension++] = j;
    }
    note_few_rows(problem, count - (has_factor ? choose_terms(problem) : 0));
    return problem->dimension > 0 ||
           fail(error, "every term is zero in every row, so there is nothing to fit");
}
