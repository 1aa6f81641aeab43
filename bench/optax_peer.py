"""Optax as its best users write it: one compiled scan, with the data as constants."""

import jax
import jax.numpy as jnp
import optax

jax.config.update("jax_enable_x64", True)


def squared(table):
    terms, target = jnp.array(table.terms), jnp.array(table.target)
    return lambda theta: jnp.mean((terms @ theta - target) ** 2) / 2


def squared_from_gram(table):
    rows = len(table.target)
    gram, moment = jnp.array(table.terms.T @ table.terms), jnp.array(table.terms.T @ table.target)
    squares = table.target @ table.target
    return lambda theta: (theta @ (gram @ theta - 2 * moment) + squares) / (2 * rows)


def huber(table, delta):
    terms, target = jnp.array(table.terms), jnp.array(table.target)
    return lambda theta: jnp.mean(optax.huber_loss(terms @ theta, target, delta=delta))


def logistic(table):
    terms, target = jnp.array(table.terms), jnp.array(table.target)
    return lambda theta: jnp.mean(optax.sigmoid_binary_cross_entropy(terms @ theta, target))


def saturating(table):
    x, y = jnp.array(table.terms), jnp.array(table.target)
    return lambda p: jnp.mean((p[0] * (1 - jnp.exp(-p[1] * x)) + p[2] - y) ** 2) / 2


def adam(loss, start, steps, keeps_history):
    """A function of rate and decay that gives the last loss, and the history if it is kept."""

    def descend(rate, decay):
        optimizer = optax.adam(lambda step: rate / (1 + decay * step))

        def step(carry, _):
            theta, state = carry
            value, gradient = jax.value_and_grad(loss)(theta)
            update, state = optimizer.update(gradient, state)
            return (optax.apply_updates(theta, update), state), value if keeps_history else None

        theta = jnp.array(start, dtype=float)
        (theta, _), history = jax.lax.scan(step, (theta, optimizer.init(theta)), length=steps)
        return loss(theta), history

    return descend


def warm(function, *arguments):
    """Compiles it, and returns a call that waits for its result."""
    compiled = jax.jit(function).lower(*arguments).compile()
    return lambda: jax.block_until_ready(compiled(*arguments))


def one_run(loss, start, steps, rate):
    descend = adam(loss, start, steps, keeps_history=True)
    return warm(lambda rate: descend(rate, 0.0), rate)


def many_runs(loss, start, steps, rates, decays):
    descend = adam(loss, start, steps, keeps_history=False)
    return warm(jax.vmap(descend), jnp.array(rates), jnp.array(decays))
