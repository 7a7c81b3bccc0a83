from shipping import shipping_cost


def test_large_orders_ship_free():
    assert shipping_cost(3, 80) == 0
