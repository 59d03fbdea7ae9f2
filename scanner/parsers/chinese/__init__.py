"""Chinese questions for the grammar parser, whose rules put a head before its modifiers.

    价格最高的茶的产地是哪里  ->  the 产地 of the 茶 with the highest 价格

The knowledge base's own words stay as they are. Only operators are reworded, and phrases reordered.
"""
