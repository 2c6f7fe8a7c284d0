#ifndef GANGWAY_GC_G1_G1_VERIFIER_H_
#define GANGWAY_GC_G1_G1_VERIFIER_H_

namespace gangway::gc {

class G1CollectedHeap;

// VerifyHeap, and also G1's cards, queues, remembered sets and block offsets.
void VerifyG1Heap(G1CollectedHeap& heap);

}  // namespace gangway::gc

#endif  // GANGWAY_GC_G1_G1_VERIFIER_H_
