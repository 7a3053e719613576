// HotSpot's flags that tamp accepts and ignores: they tune or observe machinery that it does not have.
#pragma once

#include <string_view>

namespace tamp {

// -XX:+Name and -XX:-Name
inline constexpr std::string_view kIgnoredSwitches =
    " "
    // Collectors
    "AggressiveHeap AlwaysPreTouch AlwaysTenure ClassUnloadingWithConcurrentMark "
    "ExplicitGCInvokesConcurrent G1PeriodicGCInvokesConcurrent G1UseAdaptiveIHOP G1UsePreventiveGC "
    "NeverTenure ParallelRefProcEnabled ResizePLAB ResizeTLAB ScavengeBeforeFullGC ShrinkHeapInSteps "
    "UseAdaptiveSizePolicy UseAdaptiveSizePolicyWithSystemGC UseCondCardMark UseDynamicNumberOfGCThreads "
    "UseEpsilonGC UseG1GC UseGCOverheadLimit UseParallelGC UseSerialGC UseShenandoahGC "
    "UseStringDeduplication UseTLAB UseZGC ZProactive ZUncommit ZeroTLAB "
    // Memory
    "AlwaysActAsServerClassMachine CompactStrings EnableContended NeverActAsServerClassMachine "
    "RestrictContended UseCompressedClassPointers UseCompressedOops UseContainerSupport UseHugeTLBFS "
    "UseLargePages UseNUMA UseNUMAInterleaving UseSHM UseTransparentHugePages "
    // Compilers
    "BackgroundCompilation BlockLayoutRotateLoops CICompilerCountPerCPU DoEscapeAnalysis "
    "DontCompileHugeMethods EliminateAllocations EliminateAutoBox EliminateLocks FoldStableValues "
    "IncrementalInline InlineObjectHash LoopUnswitching OmitStackTraceInFastThrow OptimizeFill "
    "OptimizeStringConcat PreserveFramePointer ProfileInterpreter RangeCheckElimination SegmentedCodeCache "
    "StressGCM StressLCM TieredCompilation TrustFinalNonStaticFields UseAES UseAESIntrinsics "
    "UseAESCTRIntrinsics UseBMI1Instructions UseBMI2Instructions UseCodeCacheFlushing "
    "UseCountLeadingZerosInstruction "
    "UseCountTrailingZerosInstruction UseCountedLoopSafepoints UseCounterDecay "
    "UseDynamicNumberOfCompilerThreads UseFMA UseFPUForSpilling UseLoopPredicate UseMathExactIntrinsics "
    "UseMontgomeryMultiplyIntrinsic UseMontgomerySquareIntrinsic UseMulAddIntrinsic "
    "UseMultiplyToLenIntrinsic UsePopCountInstruction UseSHA UseSSE42Intrinsics UseSquareToLenIntrinsic "
    "UseSuperWord UseTypeProfile UseTypeSpeculation UseVectorCmov "
    // Runtime
    "AllowUserSignalHandlers BytecodeVerificationLocal CheckJNICalls CriticalJNINatives "
    "DisableAttachMechanism EnableDynamicAgentLoading PerfDisableSharedMem RequireSharedSpaces "
    "RestoreMXCSROnJNICalls StackTraceInThrowable StartAttachListener UnlockDiagnosticVMOptions "
    "UnlockExperimentalVMOptions UseBiasedLocking UseHeavyMonitors UsePerfData UseSharedSpaces "
    "UseSignalChaining UseThreadPriorities "
    // Diagnostics
    "CITime CreateCoredumpOnCrash DebugNonSafepoints DisplayVMOutputToStderr DisplayVMOutputToStdout "
    "ErrorFileToStderr ErrorFileToStdout ExtensiveErrorReports FlightRecorder HeapDumpAfterFullGC "
    "HeapDumpBeforeFullGC HeapDumpOnOutOfMemoryError LogCompilation LogVMOutput PrintAssembly "
    "PrintClassHistogram PrintCodeCache PrintCommandLineFlags PrintConcurrentLocks PrintFlagsFinal "
    "PrintOptoAssembly PrintStringTableStatistics PrintVMOptions PrintWarnings SafepointTimeout "
    "PrintNMTStatistics ShowMessageBoxOnError SuppressFatalErrorMessage VerifyAfterGC VerifyBeforeGC ";

// -XX:Name=value
inline constexpr std::string_view kIgnoredSettings =
    " "
    // Collectors
    "AdaptiveSizePolicyWeight ConcGCThreads G1ConcRefinementThreads G1HeapRegionSize G1HeapWastePercent "
    "G1MaxNewSizePercent G1MixedGCCountTarget G1MixedGCLiveThresholdPercent G1NewSizePercent "
    "G1OldCSetRegionThresholdPercent G1PeriodicGCInterval G1RSetUpdatingPauseTimePercent G1ReservePercent "
    "GCHeapFreeLimit GCLockerRetryAllocationCount GCPauseIntervalMillis GCTimeLimit GCTimeRatio "
    "InitialSurvivorRatio InitialTenuringThreshold InitiatingHeapOccupancyPercent MaxGCMinorPauseMillis "
    "MaxGCPauseMillis MaxTenuringThreshold MinTLABSize ParallelGCThreads PretenureSizeThreshold "
    "ShenandoahGCHeuristics ShenandoahGCMode SoftRefLRUPolicyMSPerMB StringDeduplicationAgeThreshold "
    "SurvivorRatio TLABSize TargetSurvivorRatio ZAllocationSpikeTolerance ZCollectionInterval "
    "ZUncommitDelay "
    // Memory
    "CompressedClassSpaceSize ContendedPaddingWidth HeapBaseMinAddress InitialRAMFraction "
    "InitialRAMPercentage LargePageSizeInBytes MaxHeapFreeRatio MaxMetaspaceFreeRatio MaxMetaspaceSize "
    "MaxNewSize MetaspaceSize MinHeapFreeRatio MinHeapSize MinMetaspaceFreeRatio MinRAMFraction "
    "MinRAMPercentage NewRatio NewSize ObjectAlignmentInBytes OldSize SoftMaxHeapSize StringTableSize "
    "TrimNativeHeapInterval "
    // Compilers
    "AllocatePrefetchDistance AllocatePrefetchStyle CICompilerCount CompilationMode CompileOnly "
    "CompileThreshold CompileThresholdScaling CompilerDirectivesFile CompilerThreadStackSize "
    "ControlIntrinsic DisableIntrinsic FreqInlineSize InitialCodeCacheSize InlineSmallCode LoopMaxUnroll "
    "LoopStripMiningIter LoopUnrollLimit MaxInlineLevel MaxInlineSize MaxNodeLimit MaxRecursiveInlineLevel "
    "MaxTrivialSize MaxVectorSize MinInliningThreshold NodeLimitFudgeFactor NonNMethodCodeHeapSize "
    "NonProfiledCodeHeapSize OnStackReplacePercentage PerBytecodeRecompilationCutoff "
    "PerMethodRecompilationCutoff PerMethodTrapLimit ProfiledCodeHeapSize "
    "Tier0InvokeNotifyFreqLog Tier0ProfilingStartPercentage Tier2InvokeNotifyFreqLog Tier3BackEdgeThreshold "
    "Tier3CompileThreshold Tier3InvocationThreshold Tier3InvokeNotifyFreqLog Tier3MinInvocationThreshold "
    "Tier4BackEdgeThreshold Tier4CompileThreshold Tier4InvocationThreshold Tier4MinInvocationThreshold "
    "TypeProfileLevel TypeProfileWidth UseAVX UseSSE "
    // Runtime
    "ArchiveClassesAtExit BiasedLockingStartupDelay GuaranteedSafepointInterval SharedArchiveFile "
    "SharedClassListFile StackShadowPages ThreadPriorityPolicy VMThreadStackSize hashCode "
    // Diagnostics
    "ErrorFile FlightRecorderOptions HeapDumpGzipLevel HeapDumpPath LogFile NativeMemoryTracking OnError "
    "OnOutOfMemoryError PrintAssemblyOptions SafepointTimeoutDelay ";

}  // namespace tamp
