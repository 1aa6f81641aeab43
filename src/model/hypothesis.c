#include "linalg/matrix.h"
#include "model/kinds/kinds.h"

void hypothesis_clear(Hypothesis *hypothesis) {
    g_clear_pointer(&hypothesis->value, program_free);
    g_clear_pointer(&hypothesis->gradient, program_free);
    g_clear_pointer(&hypothesis->hessian, program_free);
    g_clear_pointer(&hypothesis->guesser, guesser_free);
    g_clear_pointer(&hypothesis->is_linear, g_free);
}

ModelPass model_pass_new(const Hypothesis *hypothesis) {
    ModelPass pass = {.hypothesis = hypothesis};
    if (hypothesis->kind->begin) {
        hypothesis->kind->begin(&pass);
    }
    return pass;
}

void model_pass_clear(ModelPass *pass) {
    if (pass->own) {
        pass->hypothesis->kind->end(pass);
    }
}

void backward_by_derivatives(const ModelPass *pass, const double *slopes, double *gradient) {
    vectors_dot(pass->derivatives, pass->hypothesis->coefficient_count, slopes, pass->count,
                gradient);
}
