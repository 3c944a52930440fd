# For each draw in draws.json, how gdb describes the variable at its own first address of the line.
python
import json
import re


def describe(draw):
    try:
        address = gdb.decode_line(f"{draw['file']}:{draw['line']}")[1][0].pc
        scope = gdb.execute(f"info scope *{address:#x}", to_string=True)
    except gdb.error:
        return ""
    found = re.search(rf"^Symbol {re.escape(draw['variable'])} is (.*?)(?=^Symbol |\Z)", scope,
                      re.M | re.S)
    if not found or not found[1].startswith("multi-location"):
        return found[1] if found else ""
    ranges = re.findall(r"Range (0x\w+)-(0x\w+): (.*?)(?=^  Range |^  Base |\Z)", found[1],
                        re.M | re.S)
    return next((text for low, high, text in ranges if int(low, 16) <= address < int(high, 16)), "")


with open("draws.json") as draws, open("places.json", "w") as places:
    json.dump([describe(draw) for draw in json.load(draws)], places)
end
