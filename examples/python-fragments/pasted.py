# A pasted answer: `requests` may not be installed, and `url` and `wanted` are defined nowhere.
import requests

response = requests.get(url, timeout=5)
if response.status_code == 404:
    print("No such page")
else:
    names = [user["name"].title() for user in response.json()["users"]]
    print(", ".join(names[:wanted]))
