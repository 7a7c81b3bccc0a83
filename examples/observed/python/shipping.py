def shipping_cost(weight: int, total: int) -> int:
    if weight <= 0:
        raise ValueError("weight must be positive")
    if total >= 50:
        return 0
    return 4 + 2 * weight


def heaviest(weights: list[int], count: int) -> list[int]:
    ranked = list(weights)
    ranked.sort(reverse=True)
    return ranked[:count]
