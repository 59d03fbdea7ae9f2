"""English given names and the short forms that are no names in their own right. Model-written."""

from functools import lru_cache

_TABLE = """
    abigail abby; albert al bert; alexander alex; alexandra alex; alfred alf fred; amanda mandy;
    andrew andy; anthony tony; barbara barb; benjamin ben; catherine cathy kate katie;
    charles charlie chuck; christina chris; christine chris; christopher chris; cynthia cindy;
    daniel dan danny; david dave; deborah deb debbie; donald don; dorothy dot; douglas doug;
    edward ed eddie ted; elizabeth beth betty liz lizzie; frances fran; frederick fred; geoffrey geoff;
    gerald gerry jerry; gregory greg; henry hank; jacob jake; jacqueline jackie; james jim jimmy;
    jeffrey jeff; jennifer jen jenny; jessica jess; john johnny; jonathan jon; joseph joe joey; joshua josh;
    judith judy; katherine kate kathy katie; kathleen kate kathy; kenneth ken; kimberly kim; lawrence larry;
    leonard len; margaret maggie meg peggy; matthew matt; michael mick mike; nathaniel nat nate;
    nicholas nick; pamela pam; patricia pat trish; patrick pat; peter pete; philip phil; raymond ray;
    rebecca becky; richard dick rich rick; robert bob bobby rob; ronald ron; samantha sam; samuel sam;
    stephanie steph; stephen steve; steven steve; susan sue; theodore ted theo; thomas tom tommy;
    timothy tim; victoria vicky; vincent vince; walter walt; william bill billy will; zachary zach
"""
_GROUPS = [group.split() for group in _TABLE.split(";")]
GIVEN_NAMES = frozenset(name for group in _GROUPS for name in group)


@lru_cache(maxsize=1 << 10)
def forms_of(name: str) -> tuple[str, ...]:
    """The name, its short forms, and the names that it is short for."""
    full = [group[0] for group in _GROUPS if name in group[1:]]
    return name, *full, *(short for group in _GROUPS if name == group[0] for short in group[1:])
