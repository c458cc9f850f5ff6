"""Words that reverse a sentiment or a stance, as lemmas. The paper's lists are unpublished; these are model-written."""

NEGATIONS = frozenset("no not n't never neither nor none nothing nobody nowhere cannot without non".split())  # noqa: SIM905

# To do this to a thing is to be against it.
FLIPPERS = frozenset(
    """
    abandon abolish abolition against anti avoid ban block boycott cancel cease censor close combat condemn
    criminalise criminalize curb curtail cut decrease defund denial deny disband discontinue discourage
    dismantle dissolve eliminate elimination end eradicate fight forbid halt lift limit limitation lower
    oppose opposition outlaw prevent prevention prohibit prohibition punish reduce reduction refuse regret
    reject rejection removal remove repeal resist restrict restriction revoke scrap stop suppress suppression
    """.split()  # noqa: SIM905
)

SHIFTERS = (
    NEGATIONS
    | (FLIPPERS - {"close", "lift"})
    | frozenset(
        """
    hardly barely scarcely rarely seldom less least few fewer little low lack absence absent devoid unable
    unlikely fail failure impossible insufficient inadequate lose loss deprive deprivation diminish lessen
    minimise minimize alleviate mitigate relieve cure heal solve resolve overcome counter counteract deter
    deterrent hinder hamper impede inhibit obstruct stifle thwart undermine weaken erode erosion destroy
    destruction damage harm threaten threat endanger jeopardize jeopardise violate violation infringe
    infringement negate nullify neutralize offset compromise sacrifice decline drop shortage scarcity barrier
    obstacle exclude ignore neglect disprove refute contradict contrary incompatible inconsistent
    """.split()  # noqa: SIM905
    )
)

# To do this to a thing is to be for it, so the thing alone is the target.
BACKERS = frozenset(
    """
    accept adopt allow back embrace encourage endorse favor favour introduce keep legalise legalize maintain
    pass permit preserve promote protect reintroduce retain support welcome
    """.split()  # noqa: SIM905
)

INTENSIFIERS = frozenset(
    """
    clear clearly considerable enormous enough great greater greatest greatly immense likely pretty significant
    significantly strong strongly substantial substantially tremendous tremendously
    """.split()  # noqa: SIM905
)

# Inside a target, these also turn it against what they are applied to: "market regulation", "lack of choice".
OPPOSING_NOUNS = frozenset(
    """
    absence censorship control crime failure interference intervention lack law legislation loss offence offense
    regulation
    """.split()  # noqa: SIM905
)
