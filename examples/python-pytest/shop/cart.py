from .pricing import line_price, shipping


class Cart:
    def __init__(self, catalogue: dict[str, int]) -> None:
        self.catalogue = catalogue
        self.quantities: dict[str, int] = {}

    def add(self, item: str, quantity: int = 1) -> None:
        if item not in self.catalogue:
            raise KeyError(f"{item} is not for sale")
        self.quantities[item] = self.quantities.get(item, 0) + quantity

    def subtotal(self) -> int:
        return sum(line_price(self.catalogue[item], quantity) for item, quantity in self.quantities.items())

    def total(self) -> int:
        subtotal = self.subtotal()
        return subtotal + shipping(subtotal)
