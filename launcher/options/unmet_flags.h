// HotSpot's flags that promise a file, an action or a limit that tamp does not deliver. They are accepted, so
// that existing scripts work, with a warning.
#pragma once

#include <string_view>

namespace tamp {

struct UnmetFlags {
  std::string_view reason;
  // "+Name" and "-Name" are switches in the state that makes the promise, and "Name=" takes a value.
  std::string_view flags;
};

inline constexpr UnmetFlags kUnmetFlags[] = {
    {"tamp does not dump its heap at collections",
     " +HeapDumpAfterFullGC +HeapDumpBeforeFullGC FullGCHeapDumpLimit= "},
    {"tamp has no class data archive",
     " +AutoCreateSharedArchive +DynamicDumpSharedSpaces +PrintSharedArchiveAndExit +PrintSharedDictionary "
     "+RecordDynamicDumpInfo +RequireSharedSpaces +VerifySharedSpaces AOTCache= AOTCacheOutput= "
     "AOTConfiguration= AOTMode= ArchiveClassesAtExit= DumpLoadedClassList= "},
    {"tamp does not write this file",
     " +LogCompilation +LogVMOutput +PerfDataSaveToFile +DumpReplayDataOnError "
     "JVMCILibDumpJNIConfig= LogFile= PerfDataSaveFile= ReplayDataFile= "},
    {"tamp does not read this file", " CompilerDirectivesFile= InlineDataFile= "},
    {"tamp does not redirect its messages",
     " +DisplayVMOutputToStderr +DisplayVMOutputToStdout -DisplayVMOutput "},
    {"tamp does not print this",
     " +AOTPrintTrainingInfo +CIPrintCompileQueue +CIPrintCompilerName +CITime +CompilerDirectivesPrint "
     "+EnableThreadSMRStatistics +ExtensiveErrorReports +JVMCIPrintProperties +LogTouchedMethods +NUMAStats "
     "+PrintAdapterHandlers +PrintBiasedLockingStatistics +PrintClassHistogram +PrintCodeCache "
     "+PrintCodeCacheOnCompilation +PrintCodeHeapAnalytics +PrintCommandLineFlags +PrintCompilation2 "
     "+PrintCompilerMemoryStatisticsAtExit +PrintConcurrentLocks +PrintExtendedThreadInfo +PrintFlagsFinal "
     "+PrintFlagsInitial +PrintFlagsRanges +PrintHeapAtSIGBREAK +PrintInterpreter +PrintIntrinsics "
     "+PrintMemoryMapAtExit +PrintMetaspaceStatisticsAtExit +PrintMethodData +PrintMethodFlushingStatistics "
     "+PrintMethodHandleStubs +PrintNMTStatistics +PrintNMethods +PrintNativeNMethods +PrintOptoAssembly "
     "+PrintPreciseBiasedLockingStatistics +PrintPreciseRTMLockingStatistics +PrintSignatureHandlers "
     "+PrintStringTableStatistics +PrintStubCode +PrintTieredEvents +PrintTouchedMethodsAtExit "
     "+PrintVMInfoAtExit +PrintVMOptions +SafepointTimeout +ThreadPriorityVerbose +TimeLinearScan "
     "+TraceCompilerThreads +TraceDeoptimization +TraceSpilling +TraceTypeProfile BCEATraceLevel= "
     "G1SummarizeRSetStatsPeriod= JVMCITraceLevel= LogClassLoadingCauseFor= QueuedAllocationWarningCount= "
     "TraceJVMTI= "},
    {"tamp does not have this service",
     " +BootstrapJVMCI +DTraceAllocProbes +DTraceMethodProbes +DTraceMonitorProbes +EnableJVMCIProduct "
     "+ExtendedDTraceProbes +FlightRecorder +UseJVMCINativeLibrary +UseOprofile "
     "FlightRecorderOptions= NativeMemoryTracking= "},
    {"tamp does not make this check",
     " +AOTVerifyTrainingData +BytecodeVerificationLocal +CheckJNICalls +G1VerifyHeapRegionCodeRoots "
     "+G1VerifyRSetsDuringFullGC +RestoreMXCSROnJNICalls +ShenandoahVerify +VerifyAdapterCalls "
     "+VerifyAfterGC +VerifyBeforeExit +VerifyBeforeGC +VerifyBeforeIteration +VerifyDuringGC "
     "+VerifyDuringStartup +VerifyMethodHandles +VerifyReceiverTypes +VerifyRememberedSets "
     "+VerifySecondarySupers +VerifyStringTableAtExit +ZVerifyForwarding +ZVerifyMarking +ZVerifyObjects "
     "+ZVerifyRemembered +ZVerifyRoots +ZVerifyViews DiagnoseSyncOnValueBasedClasses= VerifyArchivedFields= "
     "VerifyConstraintCasts= "},
    {"tamp does not stop for this",
     " +AbortVMOnAOTCodeFailure +AbortVMOnCompilationFailure +AbortVMOnSafepointTimeout "
     "+AbortVMOnVMOperationTimeout +PauseAtExit +PauseAtStartup +ShowMessageBoxOnError AbortVMOnException= "
     "AbortVMOnExceptionMessage= AbortVMOnSafepointTimeoutDelay= HandshakeTimeout= PauseAtStartupFile= "
     "SelfDestructTimer= "},
    {"tamp does not have this limit",
     " +UseGCOverheadLimit CompressedClassSpaceSize= ErrorLogTimeout= GCHeapFreeLimit= GCTimeLimit= "
     "MallocMaxTestWords= MaxJNILocalCapacity= "},
    {"tamp collects whenever the heap needs it, and only then",
     " +UseEpsilonGC G1PeriodicGCInterval= ShenandoahGuaranteedGCInterval= "
     "ShenandoahGuaranteedOldGCInterval= ShenandoahGuaranteedYoungGCInterval= ZCollectionInterval= "
     "ZCollectionIntervalMajor= ZCollectionIntervalMinor= "},
    {"tamp does not treat memory so",
     " +AlwaysPreTouch +UseHugeTLBFS +UseLargePages +UseSHM -DumpPrivateMappingsInCore "
     "-DumpSharedMappingsInCore AllocateHeapAt= TrimNativeHeapInterval= "},
    {"tamp gives all threads the same priority",
     " +UseCriticalJavaThreadPriority JavaPriority1_To_OSPriority= JavaPriority2_To_OSPriority= "
     "JavaPriority3_To_OSPriority= JavaPriority4_To_OSPriority= JavaPriority5_To_OSPriority= "
     "JavaPriority6_To_OSPriority= JavaPriority7_To_OSPriority= JavaPriority8_To_OSPriority= "
     "JavaPriority9_To_OSPriority= JavaPriority10_To_OSPriority= ThreadPriorityPolicy= "},
    {"tamp keeps the usual behaviour",
     " +AdjustStackSizeForTLS +AllowParallelDefineClass +AllowRedefinitionToAddDeleteMethods "
     "+AlwaysLockClassLoader +IgnoreEmptyClassPaths "
     "+PreserveAllAnnotations +RelaxAccessControlCheck +ShowCarrierFrames +ShowHiddenFrames "
     "-JavaMonitorsInStackTrace -RegisterFinalizersAtInit -RestrictReservedStack -StackTraceInThrowable "
     "-VMContinuations hashCode= "},
};

}  // namespace tamp
