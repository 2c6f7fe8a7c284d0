// G1's part of -XX:+VerifyBeforeGC and -XX:+VerifyAfterGC.
#ifndef GANGWAY_GC_G1_G1_VERIFIER_H_
#define GANGWAY_GC_G1_G1_VERIFIER_H_

namespace gangway::gc {

class G1CollectedHeap;

// Runs VerifyHeap, and also checks the cards, their queues, the remembered sets and the block
// offsets.
void VerifyG1Heap(G1CollectedHeap& heap);

}  // namespace gangway::gc

#endif  // GANGWAY_GC_G1_G1_VERIFIER_H_
