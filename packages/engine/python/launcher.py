"""Runs a program that was written for classic PySpark against Spillway's server.

usage: launcher.py [PROGRAM [ARGUMENT...]]      Without a program it is a shell.

PySpark's Connect client has no SparkContext, and ignores the master. This file supplies the parts of them that DataFrame
programs use. The server's address arrives on file descriptor 3, which closes when the server's process ends.
"""
import os
import runpy
import sys
import threading
import traceback
import types

os.environ["SPARK_CONNECT_MODE_ENABLED"] = "1"
os.environ.setdefault("GRPC_VERBOSITY", "NONE")
os.environ["no_grpc_proxy"] = ",".join(["localhost", os.environ.get("no_grpc_proxy", os.environ.get("no_proxy", ""))])

try:
    import pyspark
    from google.protobuf.internal import api_implementation
    from pyspark.errors import PySparkNotImplementedError
    from pyspark.sql import SparkSession as ClassicSession
    from pyspark.sql.connect import plan, proto
    from pyspark.sql.connect.client import SparkConnectClient
    from pyspark.sql.connect.dataframe import DataFrame
    from pyspark.sql.connect.session import SparkSession
except ImportError as error:
    sys.exit(f"error: {sys.executable} lacks PySpark's client ({str(error).splitlines()[0]}).\n"
             "Install it with: pip install pyspark-client")
if int(pyspark.__version__.split(".")[0]) < 4:
    sys.exit(f"error: Spillway needs PySpark 4, and {sys.executable} has {pyspark.__version__}.\n"
             "Install it with: pip install --upgrade pyspark-client")

# PySpark copies each message into its parent, and protobuf's own limit would end a condition at about 50 terms.
if api_implementation.Type() == "upb":
    api_implementation._c_module.SetAllowOversizeProtos(True)

LIBRARY = (os.path.dirname(pyspark.__file__) + os.sep, __file__, "<frozen ")
server = os.fdopen(3, "rb", buffering=0)
os.set_inheritable(3, False)
ADDRESS = server.readline().decode().strip().replace(";token=", ";key=")


def refuse(feature):
    raise PySparkNotImplementedError(
        f"[UNSUPPORTED_FEATURE] {feature}: Spark has this; Spillway does not. It runs no Python RDDs. "
        "Use DataFrames, with udf() or mapInPandas() for your own code.")


class SparkContext:
    """What a DataFrame program asks of `spark.sparkContext`."""

    def __init__(self, master=None, appName=None, conf=None):
        given = {"spark.master": master, "spark.app.name": appName, **dict(conf.getAll() if conf else [])}
        self._session = session_for({key: value for key, value in given.items() if value is not None})

    @classmethod
    def getOrCreate(cls, conf=None):
        return cls(conf=conf)

    @classmethod
    def of(cls, session):
        context = cls.__new__(cls)
        context._session = session
        return context

    appName = property(lambda self: self._session.conf.get("spark.app.name"))
    applicationId = property(lambda self: self._session.conf.get("spark.app.id"))
    master = property(lambda self: self._session.conf.get("spark.master"))
    version = property(lambda self: self._session.version)
    defaultParallelism = property(lambda self: int(self._session.conf.get("spillway.defaultParallelism")))

    def getConf(self):
        return pyspark.SparkConf().setAll(list(self._session.conf.getAll.items()))

    def setLogLevel(self, logLevel):
        """There is no log to quieten."""

    def setJobDescription(self, value):
        self._session.conf.set("spark.job.description", value)

    def setJobGroup(self, groupId, description, interruptOnCancel=False):
        self.setJobDescription(description)

    def setCheckpointDir(self, dirName):
        self._session.conf.set("spillway.checkpointDir", os.fspath(dirName))

    def addPyFile(self, path):
        self._session.addArtifact(path, pyfile=True)
        sys.path.insert(1, os.path.dirname(os.path.abspath(path)) if path.endswith(".py") else path)

    def broadcast(self, value):
        """The value travels with each function that uses it."""
        return types.SimpleNamespace(value=value, unpersist=lambda blocking=False: None, destroy=lambda blocking=False: None)

    def stop(self):
        self._session.stop()

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        refuse(f"SparkContext.{name}")


class RDD:
    """What a DataFrame program asks of `df.rdd`."""

    def __init__(self, frame):
        self._frame = frame

    def getNumPartitions(self):
        session = self._frame.sparkSession
        question = proto.Relation()
        question.extension.type_url = "spillway/PartitionCount"
        question.extension.value = self._frame._plan.plan(session.client).SerializeToString()
        return DataFrame(plan.CachedRelation(question), session).collect()[0][0]

    def isEmpty(self):
        return self._frame.isEmpty()

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        refuse(f"RDD.{name}")


def session_for(options, reuse=True):
    """The first settings that the private server hears of are those that its executors start with."""
    options = dict(options)
    address = options.pop("spark.remote", ADDRESS)
    if not address.startswith("sc://"):
        options["spark.master"], address = address, ADDRESS
    session = reuse and (SparkSession.getActiveSession() or SparkSession._get_default_session())
    session = session or SparkSession.builder.remote(address).create()
    session.conf._set_all(configs=options, silent=True)
    return session


def with_call_site(make_request):
    """Names each action in the UI as classic PySpark does: "count at job.py:12"."""

    def request(client, *args, **kwargs):
        made = make_request(client, *args, **kwargs)
        action, frame = "", sys._getframe(1)
        while frame.f_back and frame.f_code.co_filename.startswith(LIBRARY):
            action, frame = frame.f_code.co_name, frame.f_back
        made.tags.append(f"spillway.callSite:{action} at {os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}".replace(",", " "))
        return made

    return request


def stand_in_for_classic():
    ClassicSession.Builder.getOrCreate = lambda builder: session_for(builder._options)
    ClassicSession.Builder.create = lambda builder: session_for(builder._options, reuse=False)
    ClassicSession.Builder._validate_startup_urls = lambda builder: None
    ClassicSession.Builder.enableHiveSupport = lambda builder: builder
    ClassicSession.__new__ = lambda cls, sparkContext, *args, **kwargs: sparkContext._session
    SparkSession.sparkContext = property(SparkContext.of)
    SparkSession.newSession = lambda session: SparkSession(ADDRESS)
    DataFrame.rdd = property(RDD)
    pyspark.SparkContext = SparkContext
    sys.modules["pyspark.context"] = pyspark.context = types.SimpleNamespace(SparkContext=SparkContext)
    SparkConnectClient._execute_plan_request_with_metadata = with_call_site(SparkConnectClient._execute_plan_request_with_metadata)


def print_own_frames(kind, error, trace):
    """An error that PySpark raised explains itself, and needs only the frames of the user's own code."""
    report = traceback.TracebackException(kind, error, trace)
    hidden = LIBRARY if isinstance(error, pyspark.errors.PySparkException) else LIBRARY[1:]
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(hidden)]
    sys.stderr.writelines(report.format())


def end_with_server():
    server.read()
    os._exit(1)


def shell():
    import code
    import contextlib

    spark = session_for({})
    names = {"__name__": "__main__", "spark": spark, "sc": spark.sparkContext, "sql": spark.sql}
    with contextlib.suppress(ImportError):
        import readline
        import rlcompleter

        readline.set_completer(rlcompleter.Completer(names).complete)
        readline.parse_and_bind("tab: complete")
    banner = f"PySpark {pyspark.__version__} on Spillway, {spark.sparkContext.master}. The session is `spark`."
    code.interact(banner, local=names, exitmsg="")


threading.Thread(target=end_with_server, daemon=True).start()
stand_in_for_classic()
sys.excepthook = print_own_frames
del sys.argv[0]
if sys.argv:
    sys.path[0] = os.path.dirname(os.path.realpath(sys.argv[0]))
    runpy.run_path(sys.argv[0], run_name="__main__")
else:
    sys.argv, sys.path[0] = [""], ""
    shell()
