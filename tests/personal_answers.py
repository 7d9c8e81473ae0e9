"""Independent answers to the personal problems, worked from their statements alone."""

import itertools

import numpy as np
from scipy import integrate, optimize, special

VALUES = np.array([-1, 0, 1])


def all_states(values, n):
    return np.array(list(itertools.product(values, repeat=n)))


def leapfrog_step(q, p, gradient, velocity, eps):
    p = p - eps / 2 * gradient(q)
    q = q + eps * velocity(p)
    return q, p - eps / 2 * gradient(q)


def plaquette_magnet(spins, *, J_down, J_across, K, h):
    def energy(x):
        down, across = np.roll(x, -1, 0), np.roll(x, -1, 1)
        corner = np.roll(down, -1, 1)
        return -np.sum(x * (J_down * down + J_across * across + K * down * across * corner + h))

    def cost(x, site):
        flipped = x.copy()
        flipped[site] *= -1
        return energy(flipped) - energy(x)

    sites = list(np.ndindex(spins.shape))
    x = spins.copy()
    for site in sites:
        if cost(x, site) < -1e-9:
            x[site] *= -1
    return energy(spins), np.mean([abs(cost(spins, site)) for site in sites]), energy(x)


def three_value_law(h, *, J, D, beta):
    x = all_states(VALUES, len(h))
    log_weight = -beta * np.sum(-J * x * np.roll(x, -1, 1) - h * x + D * x**2, axis=1)
    log_z = special.logsumexp(log_weight)
    zeros = np.sum(x == 0, axis=1)
    log_ratio = log_weight[np.all(x == 1, axis=1)] - log_weight[zeros == len(h)]
    return log_ratio.item(), log_z, np.exp(log_weight[zeros == 2] - log_z).sum()


def long_ring(n, *, J, h, D, beta):
    x, y = VALUES[:, None], VALUES[None, :]
    bond = -J * x * y - h * (x + y) / 2 + D * (x**2 + y**2) / 2
    T = np.exp(-beta * bond)
    log_z_of_four = np.log(np.trace(np.linalg.matrix_power(T, 4)))

    # The top row of this matrix's n-th power is the Taylor series of T^n in -beta.
    zero = np.zeros((3, 3))
    series = np.block([[T, bond * T, bond**2 * T / 2], [zero, T, bond * T], [zero, zero, T]])
    power = np.linalg.matrix_power(series / np.linalg.eigvalsh(T)[-1], n)
    z, first, second = (np.trace(block) for block in np.hsplit(power[:3], 3))
    mean = first / z
    return log_z_of_four, mean, beta**2 * (2 * second / z - mean**2)


def drifting_walker(E, *, a, b, beta):
    n = len(E)
    W = np.zeros((n, n))
    for i in range(n):
        for j, chance in ((i + 1) % n, a), ((i - 1) % n, b):
            W[i, j] += chance / (1 + np.exp(beta * (E[j] - E[i])))
        W[i, i] = 1 - W[i].sum()
    equations = np.vstack([W.T - np.eye(n), np.ones(n)])
    P = np.linalg.lstsq(equations, np.append(np.zeros(n), 1))[0]
    return W[0, 0], P @ E, 1000 * (P[0] * W[0, 1] - P[1] * W[1, 0])


def biased_metropolis(spins, sites, values, u, *, J, h, beta, a, b):
    offered = {1: a, -1: b, 0: 1 - a - b}

    def energy(x):
        return -J * (x[:-1] @ x[1:] + x[-1] * x[0]) - h * x.sum()

    def propose(x, site, value):
        new = x.copy()
        new[site] = value
        return new, np.exp(-beta * (energy(new) - energy(x))) * offered[x[site]] / offered[value]

    x, acceptances, energies = spins, [], []
    for site, value, number in zip(sites, values, u):
        new, r = propose(x, site, value)
        acceptances.append(min(1, r))
        if number < acceptances[-1]:
            x = new
        energies.append(energy(x))
    return propose(-np.ones_like(spins), 0, 1)[1], np.mean(acceptances), np.mean(energies)


def three_value_gibbs(spins, u, *, J, h, D, beta):
    def conditional(neighbours):
        weights = np.exp(beta * ((J * neighbours + h) * VALUES - D * VALUES**2))
        return weights / weights.sum()

    rows, columns = spins.shape
    x, means, energies = spins.copy(), [], []
    for numbers in u:
        for i, j in np.ndindex(rows, columns):
            P = conditional(
                x[i - 1, j] + x[(i + 1) % rows, j] + x[i, j - 1] + x[i, (j + 1) % columns]
            )
            means.append(P @ VALUES)
            x[i, j] = VALUES[np.argmax(np.cumsum(P) > numbers[i, j])]
        energies.append(np.sum(-J * x * (np.roll(x, 1, 0) + np.roll(x, 1, 1)) - h * x + D * x**2))
    return conditional(1)[2], np.mean(means), np.mean(energies)


def log_mean_error(x, *, c, window, length):
    f = np.exp(c * x)
    d = f - f.mean()
    tau = 0.5 + sum(d[:-t] @ d[t:] for t in range(1, window + 1)) / (d @ d)
    B = len(f) // length
    blocks = f[: B * length].reshape(B, length)
    theta = np.array([np.log(np.delete(blocks, k, axis=0).mean()) for k in range(B)])
    return np.log(f.mean()), tau, np.sqrt((B - 1) / B * np.sum((theta - theta.mean()) ** 2))


def odd_pendulum(q, p, *, a, b, k):
    v = (p - b * q**2) / (1 + a * q**2)
    lagrangian = (1 + a * q**2) * v**2 / 2 + b * q**2 * v - k * (1 - np.cos(q))
    force = a * q * v**2 + 2 * b * q * v - k * np.sin(q)

    def euler_lagrange(_, state):
        q, v = state
        return v, -(a * q * v**2 + k * np.sin(q)) / (1 + a * q**2)

    path = integrate.solve_ivp(euler_lagrange, (0, 3), (q, v), "DOP853", rtol=1e-12, atol=1e-12)
    return p * v - lagrangian, force, path.y[0, -1]


def fast_particle(q, p, steps, *, c, k, eps):
    def energy(q, p):
        return c * np.sqrt(c**2 + p @ p) + q @ q / 2 + k * q[0] ** 4 / 4

    def gradient(q):
        return q + np.array([k * q[0] ** 3, 0])

    def velocity(p):
        return c * p / np.sqrt(c**2 + p @ p)

    start, positions, errors = energy(q, p), [], []
    for _ in range(steps):
        q, p = leapfrog_step(q, p, gradient, velocity, eps)
        positions.append(q[0])
        errors.append(abs(energy(q, p) - start))
    return positions[0], positions[-1], max(errors) / eps**2


def heavy_hmc(q, z, u, *, k, m_1, m_2, eps):
    mass = np.array([m_1, m_2])

    def energy(q, p):
        return q[0] ** 2 / 2 + k * (q[1] - np.sin(q[0])) ** 2 / 2 + np.sum(p**2 / mass) / 2

    def gradient(q):
        pull = k * (q[1] - np.sin(q[0]))
        return np.array([q[0] - pull * np.cos(q[0]), pull])

    changes, acceptances, squares = [], [], []
    for gaussians, number in zip(z, u):
        p = np.sqrt(mass) * gaussians
        end = q, p
        for _ in range(3):
            end = leapfrog_step(*end, gradient, lambda p: p / mass, eps)
        changes.append(energy(*end) - energy(q, p))
        acceptances.append(np.exp(min(0, -changes[-1])))
        if number < acceptances[-1]:
            q = end[0]
        squares.append(q[0] ** 2)
    return changes[0], np.mean(acceptances), np.mean(squares)


def waiting_times(times, q, *, a, b, s):
    def log_posterior(log_k, log_scale):
        k, scale = np.exp(log_k), np.exp(log_scale)
        log_prior = (a - 1) * log_k - b * k - log_scale**2 / (2 * s**2)
        log_likelihood = sum(
            np.log(k / scale) + (k - 1) * np.log(t / scale) - (t / scale) ** k for t in times
        )
        return log_likelihood + log_prior + log_k  # the last term is the Jacobian

    slope = log_posterior(q[0] + 1e-20j, q[1]).imag / 1e-20  # a complex step has no rounding
    axis = np.linspace(-2, 2.5, 226)  # wider and finer than the grid that the problem suggests
    log_k, log_scale = np.meshgrid(axis, axis, sparse=True)
    P = special.softmax(log_posterior(log_k, log_scale))
    return log_posterior(*q) - log_posterior(0, 0), slope, np.sum(P * np.exp(log_k))


def binder_crossing(n, *, J, K):
    def law(n, T):
        up = np.arange(n + 1)
        M = 2.0 * up - n
        H = -J * M**2 / (2 * n) + K * M**4 / n**3
        return M, special.softmax(-special.gammaln(up + 1) - special.gammaln(n - up + 1) - H / T)

    def binder(n, T):
        M, P = law(n, T)
        return 1 - P @ M**4 / (3 * (P @ M**2) ** 2)

    T = optimize.brentq(lambda T: binder(n, T) - binder(2 * n, T), 0.8 * J, 1.2 * J)
    M, P = law(2 * n, T)
    return binder(n, 1), T, (P @ M**2 - (P @ abs(M)) ** 2) / (T * 2 * n)


def potts_clusters(colours, u, fresh, *, J_down, J_across, beta):
    rows, columns = colours.shape
    J = np.array([J_down, J_across])[:, None, None]
    freezing = 1 - np.exp(-beta * J)

    def matches(x):
        return np.array([x == np.roll(x, -1, 0), x == np.roll(x, -1, 1)])

    x, energies, sizes = colours, [], []
    for numbers, new in zip(u, fresh):
        first = np.arange(x.size).reshape(x.shape)  # the first site of each site's cluster
        for across, i, j in np.argwhere(matches(x) & (numbers < freezing)):
            other = (i, (j + 1) % columns) if across else ((i + 1) % rows, j)
            ends = first[i, j], first[other]
            first[first == max(ends)] = min(ends)
        x = new.ravel()[first]
        energies.append(-np.sum(J * matches(x)))
        sizes.append(np.bincount(first.ravel())[first].mean())
    return np.sum(freezing * matches(colours)), np.mean(energies), np.mean(sizes)


def three_value_mean_field(J, h, *, D, beta):
    Q = np.full((len(h), 3), 1 / 3)
    updated_means = []
    for _ in range(3):
        for i in range(len(h)):
            field = J[i] @ (Q @ VALUES) + h[i]
            Q[i] = special.softmax(beta * (field * VALUES - D * VALUES**2))
            updated_means.append(Q[i] @ VALUES)
    m = Q @ VALUES
    energy = -m @ J @ m / 2 - h @ m + D * np.sum(Q @ VALUES**2)
    return updated_means[0], m.sum(), special.entr(Q).sum() - beta * energy


def binary_machine(data, w, u_hidden, u_visible, *, a, c, rate):
    every_v, every_y = (all_states((0, 1), n) for n in w.shape)

    def log_weight(v, w):
        exponent = v @ w @ every_y.T + a * v.sum(axis=1)[:, None] + c * every_y.sum(axis=1)
        return special.logsumexp(exponent, axis=1)

    def statistic(v, w):
        return v.T @ special.expit(v @ w + c) / len(v)

    before = log_weight(data, w).mean()
    for for_hidden, for_visible in zip(u_hidden, u_visible):
        hidden = 1.0 * (for_hidden < special.expit(data @ w + c))
        fantasies = 1.0 * (for_visible < special.expit(hidden @ w.T + a))
        w = w + rate * (statistic(data, w) - statistic(fantasies, w))
    log_z = special.logsumexp(log_weight(every_v, w))
    return before, np.sum(w**2), log_weight(data, w).mean() - log_z


def one_tree(q, p, directions, *, k, eps):
    def energy(q, p):
        return q[0] ** 2 / 2 + k * np.log(np.cosh(q[1])) + p @ p / 2

    def step(point, direction):
        return leapfrog_step(
            *point, lambda q: np.array([q[0], k * np.tanh(q[1])]), lambda p: p, direction * eps
        )

    def turns(points):
        (q_first, p_first), (q_last, p_last) = points[0], points[-1]
        return (q_last - q_first) @ p_first < 0 or (q_last - q_first) @ p_last < 0

    def a_subtree_turns(points):
        middle = len(points) // 2
        return middle > 0 and (
            turns(points) or a_subtree_turns(points[:middle]) or a_subtree_turns(points[middle:])
        )

    kept, total, mean = [(q, p)], 1.0, q[0]  # points are listed in order of time
    for direction in directions:
        point, half = kept[-1 if direction > 0 else 0], []
        for _ in kept:
            point = step(point, direction)
            half.append(point)
        half = half[::direction]
        if a_subtree_turns(half):
            break
        weights = np.exp([energy(q, p) - energy(*point) for point in half])
        move = min(1, weights.sum() / total)
        mean += move * (np.average([point[0][0] for point in half], weights=weights) - mean)
        total += weights.sum()
        kept = kept + half if direction > 0 else half + kept
        if turns(kept):
            break
    return step((q, p), 1)[0][1], total, mean


def three_value_field(J, h, phi, *, D, c, beta):
    x = all_states(VALUES, len(h))
    H = -np.sum(x @ J * x, axis=1) / 2 - x @ h + D * np.sum(x**2, axis=1)
    A = beta * (J + c * np.eye(len(h)))

    def log_joint(phi):
        return -beta * H - np.sum((phi - x) @ A * (phi - x), axis=1) / 2

    P = special.softmax(log_joint(phi))
    log_ratio = special.logsumexp(log_joint(phi)) - special.logsumexp(log_joint(0 * phi))
    return log_ratio, np.linalg.norm(A @ (P @ x - phi)), P @ H
