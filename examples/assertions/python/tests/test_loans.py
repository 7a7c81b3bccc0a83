from loans import late_fee


def test_charges_for_each_day():
    fee = late_fee(3, 20)
    assert fee == 60
