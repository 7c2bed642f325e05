"""English, as far as the check needs it: words that claim nothing, mean alike, or mean the opposite."""

# Grammar, and words so general that a paraphrase brings them in without claiming anything.
LIGHT = """
a an the this that these those it its itself they them their theirs themselves we our us you your i my me he
she his her one ones who whom whose which what whatever whichever where when whenever while whilst whereas how
why whether there here is are was were be been being am has have had having do does did done doing will would
shall should can could may might must ought of in on at by for from to into onto with within about as over
under through throughout via per across along among around between against upon up down out off back away
and or but if then than so yet still also too both either each every all any some such other another same own
more most much many few less least several various very quite just only even already now once again ever
always often usually normally typically currently simply merely actually really directly partly mainly mostly
however therefore thus hence although though because since until unless before after during despite due
otherwise else like well way ways thing things something anything everything someone anyone people
get got gets getting make made making use used using go goes went gone come came take took taken give gave
given put keep kept let become became stay remain happen occur mean meant need needed want seem able
provide offer serve rely depend involve include contain hold held carry define implement handle support
exist live lie sit work run ran call case point part kind sort purpose reason order sake favour favor
place turn result lead led cause help allow enable ensure matter apply choose chose chosen decide adopt
code function method class module package file project program application library system feature change
approach behaviour behavior logic user developer example instance time new old earlier later previous
previously originally formerly former current present particular specific certain main whole entire
base based belong effect refer treat see seen saw easily potentially future ahead accordingly
set together responsible consist describe state say said note record consider regard intend
not no never none nothing nobody neither nor cannot without rather instead unlike longer except s etc
"""

# Everyday words with which a writer rephrases. One that the source lacks shows less than a technical word.
EVERYDAY = """
form supply leave left spread notice judge tell told pick look bring brought cover fall fell fill fit spare
count ask rid drift step mention pull push draw drew reach stand stood set meet met face bear gain lose lost
win pay spend earn owe feel think thought know knew known believe assume suppose hope wish like mind care try
tend prove show appear arise arose arrive enter begin began continue proceed follow accompany attach receive
obtain acquire hand share spot catch caught hit touch mix confuse bother hurt harm suffer undermine favour
suit deserve justify explain express reflect represent signal indicate imply amount act behave operate
tie bind hide hid skip unchanged intact
deal manage treat face end wind turn shift vary differ exceed extend stretch spell word phrase call name
add create write written store restore remove avoid supply produce introduce find found fix match
good better best bad worse worst real true actual plain clear mere sole single extra further additional
enough nearly almost hardly barely rarely seldom sometimes somewhere anywhere elsewhere everywhere soon late
long short wide broad narrow deep high low full complete proper right fine fair usual common ordinary normal
general typical special individual separate different similar equal relative direct immediate eventual final
two first second last next prior past recent early older newer fresh ready able likely possible due own spare
beyond behind outside inside beside ahead apart aside along towards toward near far front side line edge
choice option idea goal aim intent plan need use role job task fact point detail aspect element piece bit
level degree extent amount number lot deal range series sequence stage moment period state situation
condition circumstance context outcome consequence benefit advantage drawback trouble preparation
anticipation counterpart equivalent alternative version variant tool mechanism means manner style resource
"""

# What an invented reason tends to appeal to. A source that meant one of these would have named it.
MOTIVES = """
slow fast faster speed performance efficient efficiency
latency memory overhead benchmark startup scale scalability throughput
security secure attack vulnerability audit compliance regulation privacy licence license legal policy
cost budget deadline customer complaint incident outage deadlock race crash leak corruption
deprecated unmaintained compatibility portability convention standard accessibility maintainer team
"""

# One group a line. A word counts as found when the source has another of its group.
ALIKE = """
remove delete drop discard eliminate strip clear purge erase abandon rid omit exclude gone
add introduce insert append gain
create build generate produce construct instantiate derive compute calculate
replace substitute supersede switch migrate swap port move relocate transfer
alter modify adjust update edit tweak customise customize override configure mutate rewrite overwrite
fix repair correct resolve solve address
error exception failure fail crash fault bug break broke broken problem issue trouble
raise throw threw thrown emit trigger fire
avoid prevent stop block guard protect
disable deactivate suppress silence
permit accept tolerate acceptable ok fine
reject refuse deny decline forbid
check verify validate test confirm inspect examine
show shown display print render list visible appear expose reveal disclose see seen
hide hidden conceal bury
store save persist retain preserve cache write written wrote
read load fetch retrieve query request
find found detect discover locate identify recognise recognize notice determine search look lookup consult
send sent pass forward deliver hand delegate submit report
start begin launch initialise initialize startup init
end finish complete terminate exit abort halt
execute invoke perform
require demand mandate necessary expect
fast quick speed performance perform efficient efficiency optimise optimize cheap faster quicker
slow slower overhead cost expensive costly latency
simple simpler simplest easy easier easiest simplify convenient convenience ergonomic straightforward
hard harder difficult complex complicated complicate hinder tedious awkward
confuse confusion unclear ambiguous mislead
clean cleaner tidy neat nicer readable clearer
large larger big bigger huge long grow grew
small smaller short shorter tiny compact little slight
limit cap bound maximum max restrict constrain ceiling
argument arg parameter param option flag
setting config configuration option preference
directory folder dir
repository repo
database db
documentation doc document docstring
environment env
variable var
identifier id
app application
split divide separate apart distinct distinguish
join merge combine aggregate unify group
match consistent align mirror identical equal equivalent similar alike agree unified
differ different difference diverge distinct vary
restore revert undo reverse rollback
safe secure security
risk danger unsafe insecure vulnerability attack threat
forge spoof fake
skip ignore bypass swallow
wait defer delay postpone
try attempt retry
repeat duplicate copy redundant
unnecessary needless unneeded superfluous redundant
unpredictable nondeterministic undefined arbitrary random flaky intermittent
predictable deterministic stable reproducible fixed constant
compatible compatibility backward
automatic auto automatically
manual hand
explicit deliberate intentional
recommend suggest advise encourage prefer best better
respect honour honor obey follow
parse decode deserialize
serialize encode
convert transform translate map
link associate connect tie attach relate bind
respond response reply answer return yield
increase raise higher extend
decrease reduce lower shrink fewer
leftover residual remaining left
outside external third others
authenticate login logged
sort sequence
single individual sole
multiple several
rename name
declare register
mark annotate label tag
"""

# Two groups a line. Saying one where the source says the other reverses it. Comparisons are left out:
# "A is faster" and "B is slower" agree.
OPPOSITE = """
first start front beginning head top / last end tail bottom
oldest older / newest newer latest
enable / disable
increase raise grow / decrease reduce lower shrink
minimum min / maximum max
sync synchronous / async asynchronous
public / private
allow permit accept / reject refuse forbid deny
include / exclude
show display visible / hide hidden
true / false
lowercase / uppercase
ascending / descending
explicit / implicit
required mandatory / optional
lazy lazily / eager eagerly
parent / child
client / server
add keep kept retain / remove delete drop
manual manually / automatic automatically
before / after
same single shared / separate different distinct
inside within / outside
internal / external
above / below
left / right
prefix prepend leading / suffix append trailing
local / global remote
absolute / relative
static / dynamic
strong / weak
open / close
read / write
input / output
import / export
encode / decode
success succeed pass / failure fail
temporary / permanent
always / never
sequential sequentially / parallel concurrent concurrently random
development / production
upstream / downstream
forward / backward
request / response
error / warning
stdout / stderr
"""
NEGATING_PREFIXES = "un in im ir non dis de"

NEGATORS = "not no never none nothing nobody neither nor cannot without lack lacks"
# They leave open whether what follows holds, so they agree with a negation and with its absence.
HEDGES = """
avoid prevent stop disable remove drop delete skip ignore lack fail miss omit exclude reject refuse hide
unless except if whether otherwise only unable impossible hard difficult break broke broken off out rid
instead rather unlike replace previously until too non block silence unused unchanged undefined
"""

# Capitalised, but no more a name than "file" is.
COMMON_ACRONYMS = "i api url id cli ui io ci http os pr adr readme english"

NUMBER_WORDS = {
    "zero": "0", "two": "2", "twice": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7",
    "eight": "8", "nine": "9", "ten": "10", "eleven": "11", "twelve": "12", "thirteen": "13",
    "fourteen": "14", "fifteen": "15", "sixteen": "16", "seventeen": "17", "eighteen": "18",
    "nineteen": "19", "twenty": "20", "thirty": "30", "forty": "40", "fifty": "50", "sixty": "60",
    "seventy": "70", "eighty": "80", "ninety": "90", "hundred": "100", "thousand": "1000",
    "million": "1000000", "dozen": "12",
}  # fmt: skip

# Where a new clause begins.
JOINTS = "because since so although though but whereas while which when if unless until however otherwise"

# What follows the first word of a sentence when that word is somebody's name.
ACTS = """
added introduced wrote chose decided proposed suggested argued asked rejected removed changed replaced
made implemented reported found noted said explained requested approved created wanted
"""

# They tell English from other languages in the same script: frequent, and unlikely to be names in code.
ENGLISH = "the and of that with is are it this because from not which be for to when"
NOT_ENGLISH = """
der das und ist nicht weil wird werden ein eine mit für von dass auf sich wir zu
les une est pas parce pour dans avec nous sont que qui du le la et
el los las porque para una por con se como não uma são em
il che della perché sono gli questo het een niet omdat van voor zijn wordt
och att inte är ikke fordi og nie się że jest ve bir için yang dan untuk
"""
