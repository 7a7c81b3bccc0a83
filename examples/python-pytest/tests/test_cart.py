import pytest
from shop.cart import Cart


@pytest.fixture
def cart():
    return Cart({"pen": 200, "notebook": 600})


def test_empty_cart_costs_nothing(cart):
    assert cart.total() == 0


def test_small_order_pays_shipping(cart):
    cart.add("pen", 2)
    assert cart.total() == 890


def test_unknown_item_is_refused(cart):
    with pytest.raises(KeyError):
        cart.add("stapler")


@pytest.mark.parametrize(("quantity", "total"), [(9, 5400), (12, 6840), (60, 30600)])
def test_larger_orders(cart, quantity, total):
    cart.add("notebook", quantity)
    assert cart.total() == total


def test_box_of_ten(cart):
    cart.add("notebook", 10)
    assert cart.total() == 5700
