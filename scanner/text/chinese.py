"""Chinese that means the same on every knowledge base. Each character is a token."""

from collections.abc import Sequence

from scanner.text.numbers import read_numeral

FUNCTION_CHARACTERS = frozenset(
    "的地得了着过吗呢吧啊呀嘛么什怎样哪谁几这那个些一下我你您他她它们是不没有在和与或也都就还要想会能可以请给帮把被"
)
"""A listed term made of these alone is ordinary wording far more often than it is a name."""

WORDING: dict[str, dict[str, str]] = {
    "": {"": "请问 请 告诉我 给我 列出 显示 查询 找出 所有 全部 都 呢 了 分别 一共 总共 共 其中"},
    "de": {"": "的"},
    "among": {"": "中 里 里面 当中"},
    "is": {"": "是 为 等于 属于 叫"},
    "has": {"": "有"},
    "in": {"": "在 位于"},
    "not": {"": "不 没 没有"},
    "and": {"and": "和 与 及 以及 且 并且 而且 跟"},
    "or": {"or": "或 或者 还是"},
    "what": {"": "什么 谁 哪里 哪儿"},
    "which": {"": "哪 哪些 哪一"},
    "many": {"": "多少 几"},
    "yes": {"": "吗"},
    "each": {"": "每 每一 各"},
    "piece": {"": "个 种 本 家 位 条 座 款 件 部 首 名 台 辆 张 只 类 所 门"},
    "first": {"": "前"},
    "year": {"": "年"},
    "to": {"": "到 至"},
    "span": {"": "之间"},
    "than": {"": "比"},
    "most": {"most": "最"},
    "counted": {"number of": "数量 个数 数目 总数"},
    "aggregate": {"average": "平均 平均值", "total": "总 总和 合计"},
    "comparator": {
        "over": "超过 大于 高于 多于",
        "under": "低于 小于 少于 不到 不足",
        "at least": "至少 不低于 不少于 不小于",
        "at most": "至多 不超过 不高于 不多于 不大于",
        "after": "晚于",
        "before": "早于",
    },
    "bound": {"at least": "以上", "at most": "以下 以内", "after": "以后 之后", "before": "以前 之前"},
    "extreme": {
        "highest": "最高", "lowest": "最低", "largest": "最大", "smallest": "最小", "most": "最多",
        "least": "最少", "longest": "最长", "shortest": "最短",
        "earliest": "最早", "latest": "最晚 最新",
    },
    "degree": {"higher": "高 更高 大 更大 多 更多", "lower": "低 更低 小 更小 少 更少"},
}  # fmt: skip
"""For each kind of word, the English of each of its meanings and the Chinese for it. Model-written."""

_DIGITS = {character: value for value, character in enumerate("零一二三四五六七八九")} | {"两": 2}
_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
NUMERALS = frozenset([*_DIGITS, *_SCALES])


def read_number(tokens: Sequence[str]) -> float | None:
    """The value of 三百零五, 两万五, 二零二四 or 1.5万; None for anything else."""
    if len(tokens) > 2 and all(token in _DIGITS for token in tokens):
        return float("".join(str(_DIGITS[token]) for token in tokens))
    terms: list[float] = []
    digit: float | None = None
    scale = 1
    for at, token in enumerate(tokens):
        if token in _SCALES:
            scale = _SCALES[token]
            lower = sum(term for term in terms if term < scale) + (digit or 0)
            if not lower and token != "十":
                return None
            terms, digit = [*(term for term in terms if term >= scale), (lower or 1) * scale], None
        elif digit or (value := _DIGITS.get(token, None if at else read_numeral(token))) is None:
            return None
        else:
            digit, scale = value, scale if value else 1
    # A last digit counts in the place after the last scale: 两万五 is 25,000.
    return float(sum(terms)) + (digit or 0) * max(scale // 10, 1)
