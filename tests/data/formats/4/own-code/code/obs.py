import scale


def see(traffic):
    return traffic.per_phase(traffic.queue) * scale.K
