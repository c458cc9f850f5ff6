"""English words that say nothing about a topic (a model-written list)."""

STOP_WORDS = frozenset(
    """
    a about above across after afterwards again against al all almost alone along already also although always
    am among amongst an and another any anyone anything anyway are around as at be became because become
    becomes becoming been before behind being below beside besides between beyond both but by can cannot cf
    could did do does doing done down due during e each eg either else elsewhere enough et etc even ever every
    everyone everything except few for former formerly from further furthermore g get give had has have having
    he hence her here hereby herein hers herself him himself his how however i ie if in indeed instead into is
    it its itself just latter least less made many may me meanwhile might more moreover most mostly much must
    my myself namely neither never nevertheless next no nobody none nor not nothing now of off often on once
    one only onto or other others otherwise our ours ourselves out over own per perhaps please rather s same
    see seem seemed seems several shall she should since so some somehow someone something sometimes still
    such than that the their theirs them themselves then there thereafter thereby therefore therein these they
    this those though through throughout thus to together too toward towards under until up upon us very via
    was we well were what whatever when whenever where whereas whereby wherein whether which while who whoever
    whom whose why will with within without would yet you your yours
    """.split()  # noqa: SIM905
)
