"""The test scenarios as plain SUMO runs them."""

# Vehicles, those never inserted, arrivals and delay from `sumo --seed 1`; then the number of greens.
FIGURES = {
    "plain_cross": (218, 0, 218, 40.57, 2),
    "signal_id_differs": (213, 0, 213, 20.33, 2),
    "joined_signal": (213, 0, 213, 28.22, 3),
    "pedestrian_crossings": (218, 0, 218, 43.17, 2),
    "single_green": (175, 0, 175, 19.13, 2),
    "rail_crossing": (163, 0, 163, 19.82, 2),
    "several_programs": (218, 0, 218, 17.44, 3),
    "actuated": (218, 0, 218, 20.32, 4),
    "nema": (218, 0, 218, 17.18, 8),
    "grouped_indices": (218, 0, 218, 18.38, 2),
    "right_on_red": (218, 0, 218, 16.15, 2),
    "green_only_in_yellow": (218, 0, 218, 16.92, 3),
    "short_approach": (218, 0, 218, 32.64, 2),
    "bus_and_bike_lanes": (278, 0, 278, 32.18, 2),
    "half_second_step": (218, 0, 218, 15.40, 2),
    "clock_begin": (218, 0, 218, 40.57, 2),
    "gzipped": (218, 0, 218, 40.57, 2),
    "odd_ids": (163, 0, 163, 66.88, 2),
    "carrefour à côté": (218, 0, 218, 40.57, 2),
    "own_outputs": (218, 0, 218, 40.57, 2),
    "oversaturated": (1086, 754, 260, 226.15, 2),
}
EXEMPT = {"single_green": {"M", "K"}, "rail_crossing": {"X", "RS"}}  # signals that keep their programs
