// Runs compute shaders on lavapipe, Mesa's Vulkan driver for the CPU. Failures of Vulkan throw
// std::runtime_error.
#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>
#include <span>
#include <vector>

namespace passdiff::bench {

using Words = std::vector<uint32_t>;

// A buffer of set 0. Its position in a list is its binding.
struct Binding {
  bool is_uniform = false;
  size_t memory = 0;  // Which of a run's memories it is. Two bindings may share one.
};

// What one invocation starts with, and afterwards what it has left.
struct Memories {
  std::vector<Words> buffers;
  Words push_constants;
};

class Device {
 public:
  // With `optimizes` off, LLVM does less, and a shader costs a fraction. The first device of a
  // process decides that for all.
  explicit Device(bool optimizes);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  const VkPhysicalDeviceProperties& properties() const { return properties_; }

  // Compiles the module's `main`, and runs one invocation on each of `runs`.
  void Run(const Words& module, std::span<const Binding> bindings, std::span<Memories> runs);

 private:
  struct Pipeline;

  void ChoosePhysicalDevice();
  void CreateDevice();
  void CreateMemory();
  void Compile(const Words& module, std::span<const Binding> bindings, Pipeline& pipeline) const;
  void Dispatch(const Pipeline& pipeline, std::span<const Binding> bindings, Memories& run);

  VkInstance instance_ = VK_NULL_HANDLE;
  VkPhysicalDevice physical_ = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties_ = {};
  VkDevice device_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  VkBuffer buffer_ = VK_NULL_HANDLE;  // Every binding is a range of it.
  VkDeviceMemory memory_ = VK_NULL_HANDLE;
  uint32_t* mapped_ = nullptr;
};

}  // namespace passdiff::bench
