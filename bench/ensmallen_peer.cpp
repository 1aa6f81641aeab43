// Adam on least squares in ensmallen. Reads ROWS PARAMETERS STEPS RATE and then the rows from
// standard input; prints the least seconds of five runs, and the last loss.
#include <ensmallen.hpp>

#include <chrono>
#include <cstdio>
#include <iostream>
#include <vector>

// All the rows as one function, so that each step is a full batch.
struct LeastSquares {
    arma::mat terms;
    arma::vec target, residuals;
    std::vector<double> history;

    size_t NumFunctions() const {
        return 1;
    }
    void Shuffle() {
    }
    double Evaluate(const arma::mat &theta, size_t, size_t) {
        residuals = terms * theta - target;
        return arma::dot(residuals, residuals) / (2.0 * target.n_elem);
    }
    double EvaluateWithGradient(const arma::mat &theta, size_t, arma::mat &gradient, size_t) {
        history.push_back(Evaluate(theta, 0, 1));
        gradient = terms.t() * residuals / target.n_elem;
        return history.back();
    }
};

int main() {
    size_t rows, parameters, steps;
    double rate, least = INFINITY, loss = 0;
    std::cin >> rows >> parameters >> steps >> rate;
    LeastSquares problem{arma::mat(rows, parameters), arma::vec(rows), {}, {}};
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < parameters; j++) {
            std::cin >> problem.terms(i, j);
        }
        std::cin >> problem.target(i);
    }
    for (int repeat = 0; repeat < 5; repeat++) {
        problem.history.clear();
        problem.history.reserve(steps);
        arma::mat theta(parameters, 1, arma::fill::zeros);
        ens::Adam adam(rate, 1, 0.9, 0.999, 1e-8, steps, -1, false);
        const auto began = std::chrono::steady_clock::now();
        adam.Optimize(problem, theta);
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
        least = std::min(least, taken.count());
        loss = problem.Evaluate(theta, 0, 1);
    }
    std::printf("%.17g %.17g\n", least, loss);
}
