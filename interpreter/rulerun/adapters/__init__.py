"""Any rule file as an environment of OpenSpiel or PettingZoo, each an optional extra."""
