"""The methods of Zhang, Cai and Li (2022), "Deep learning model for acquisition of Q&A pairs in social groups"."""

from typing import Literal

RecognizerName = Literal["rbqr", "cnn", "lstm", "rbqr+cnn", "rbqr+lstm"]
RankerName = Literal["next", "rank", "re_rank", "re_rank_com"]
