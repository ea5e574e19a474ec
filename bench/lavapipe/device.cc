#include "bench/lavapipe/device.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

#include "ir/bits.h"

namespace passdiff::bench {
namespace {

constexpr size_t kMemoryWords = 1 << 20;
// Ranges start at multiples of this, and lie at least this far apart.
constexpr size_t kRangeWords = 64;

void Require(VkResult result, std::string_view action) {
  if (result != VK_SUCCESS) {
    throw std::runtime_error(fmt::format("Vulkan cannot {}: error {}", action, +result));
  }
}

VkDescriptorType TypeOf(const Binding& binding) {
  return binding.is_uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

}  // namespace

struct Device::Pipeline {
  ~Pipeline() {
    vkDestroyPipeline(device, pipeline, nullptr);
    vkDestroyShaderModule(device, module, nullptr);
    vkDestroyPipelineLayout(device, layout, nullptr);
    vkDestroyDescriptorSetLayout(device, set_layout, nullptr);
  }

  VkDevice device;
  VkDescriptorSetLayout set_layout = VK_NULL_HANDLE;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  VkShaderModule module = VK_NULL_HANDLE;
  VkPipeline pipeline = VK_NULL_HANDLE;
};

Device::Device(bool optimizes) {
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  setenv("LP_NUM_THREADS", "0", 1);
  setenv("VK_LOADER_DRIVERS_SELECT", "*lvp*", 1);
  if (!optimizes) setenv("GALLIVM_PERF", "nopt", 1);
  const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                         .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
  Require(vkCreateInstance(&info, nullptr, &instance_), "start; is mesa-vulkan-drivers installed?");
  ChoosePhysicalDevice();
  CreateDevice();
  CreateMemory();
}

Device::~Device() {
  vkDestroyBuffer(device_, buffer_, nullptr);
  vkFreeMemory(device_, memory_, nullptr);
  vkDestroyCommandPool(device_, pool_, nullptr);
  vkDestroyDevice(device_, nullptr);
  vkDestroyInstance(instance_, nullptr);
}

void Device::ChoosePhysicalDevice() {
  std::array<VkPhysicalDevice, 16> devices;
  uint32_t count = devices.size();
  Require(vkEnumeratePhysicalDevices(instance_, &count, devices.data()), "list its devices");
  for (const VkPhysicalDevice device : std::span(devices).first(count)) {
    vkGetPhysicalDeviceProperties(device, &properties_);
    physical_ = device;
    if (std::string_view(properties_.deviceName).starts_with("llvmpipe")) return;
  }
  throw std::runtime_error("Vulkan has no lavapipe; install mesa-vulkan-drivers");
}

// With every core feature that it has.
void Device::CreateDevice() {
  VkPhysicalDeviceVulkan13Features features13 = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features features12 = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &features13};
  VkPhysicalDeviceVulkan11Features features11 = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &features12};
  VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                        .pNext = &features11};
  vkGetPhysicalDeviceFeatures2(physical_, &features);

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueCount = 1,
                                         .pQueuePriorities = &priority};
  const char* const extension = VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME;
  const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                   .pNext = &features,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue,
                                   .enabledExtensionCount = 1,
                                   .ppEnabledExtensionNames = &extension};
  Require(vkCreateDevice(physical_, &info, nullptr, &device_), "create a device");
  vkGetDeviceQueue(device_, 0, 0, &queue_);

  const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
  Require(vkCreateCommandPool(device_, &pool, nullptr, &pool_), "create a command pool");
  const VkCommandBufferAllocateInfo commands = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = pool_,
      .commandBufferCount = 1};
  Require(vkAllocateCommandBuffers(device_, &commands, &commands_), "allocate commands");
}

// lavapipe has one type of memory, which is the host's.
void Device::CreateMemory() {
  const VkBufferCreateInfo buffer = {
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = kMemoryWords * sizeof(uint32_t),
      .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  Require(vkCreateBuffer(device_, &buffer, nullptr, &buffer_), "create a buffer");
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device_, buffer_, &needs);
  const VkMemoryAllocateInfo memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                       .allocationSize = needs.size};
  Require(vkAllocateMemory(device_, &memory, nullptr, &memory_), "allocate memory");
  Require(vkBindBufferMemory(device_, buffer_, memory_, 0), "bind memory");
  Require(vkMapMemory(device_, memory_, 0, VK_WHOLE_SIZE, 0, reinterpret_cast<void**>(&mapped_)),
          "map memory");
}

void Device::Compile(const Words& module, std::span<const Binding> bindings,
                     Pipeline& pipeline) const {
  std::vector<VkDescriptorSetLayoutBinding> slots;
  for (const Binding& binding : bindings) {
    slots.push_back({.binding = static_cast<uint32_t>(slots.size()),
                     .descriptorType = TypeOf(binding),
                     .descriptorCount = 1,
                     .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT});
  }
  const VkDescriptorSetLayoutCreateInfo set = {
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
      .bindingCount = static_cast<uint32_t>(slots.size()),
      .pBindings = slots.data()};
  Require(vkCreateDescriptorSetLayout(device_, &set, nullptr, &pipeline.set_layout), "make a set");

  const VkPushConstantRange push = {.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
                                    .size = properties_.limits.maxPushConstantsSize};
  const VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = 1,
                                             .pSetLayouts = &pipeline.set_layout,
                                             .pushConstantRangeCount = 1,
                                             .pPushConstantRanges = &push};
  Require(vkCreatePipelineLayout(device_, &layout, nullptr, &pipeline.layout), "make a layout");

  const VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = module.size() * sizeof(uint32_t),
                                         .pCode = module.data()};
  Require(vkCreateShaderModule(device_, &code, nullptr, &pipeline.module), "load the module");
  const VkComputePipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = pipeline.module,
                .pName = "main"},
      .layout = pipeline.layout};
  Require(vkCreateComputePipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline.pipeline),
          "compile the shader");
}

void Device::Dispatch(const Pipeline& pipeline, std::span<const Binding> bindings, Memories& run) {
  std::vector<VkDescriptorBufferInfo> ranges;
  size_t start = 0;
  for (const Words& words : run.buffers) {
    if (start + words.size() > kMemoryWords) throw std::runtime_error("the buffers are too large");
    std::ranges::copy(words, mapped_ + start);
    ranges.push_back({buffer_, start * sizeof(uint32_t), words.size() * sizeof(uint32_t)});
    start = ir::AlignUp(start + words.size(), kRangeWords) + kRangeWords;
  }
  std::vector<VkWriteDescriptorSet> writes;
  for (const Binding& binding : bindings) {
    writes.push_back({.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                      .dstBinding = static_cast<uint32_t>(writes.size()),
                      .descriptorCount = 1,
                      .descriptorType = TypeOf(binding),
                      .pBufferInfo = &ranges[binding.memory]});
  }

  const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  Require(vkBeginCommandBuffer(commands_, &begin), "record commands");
  vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.pipeline);
  reinterpret_cast<PFN_vkCmdPushDescriptorSetKHR>(
      vkGetDeviceProcAddr(device_, "vkCmdPushDescriptorSetKHR"))(
      commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.layout, 0, writes.size(), writes.data());
  if (!run.push_constants.empty()) {
    vkCmdPushConstants(commands_, pipeline.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                       run.push_constants.size() * sizeof(uint32_t), run.push_constants.data());
  }
  vkCmdDispatch(commands_, 1, 1, 1);
  Require(vkEndCommandBuffer(commands_), "record commands");
  const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &commands_};
  Require(vkQueueSubmit(queue_, 1, &submit, VK_NULL_HANDLE), "submit commands");
  Require(vkQueueWaitIdle(queue_), "finish commands");

  for (size_t i = 0; i < ranges.size(); ++i) {
    Words& words = run.buffers[i];
    std::copy_n(mapped_ + ranges[i].offset / sizeof(uint32_t), words.size(), words.begin());
  }
}

void Device::Run(const Words& module, std::span<const Binding> bindings, std::span<Memories> runs) {
  Pipeline pipeline = {device_};
  Compile(module, bindings, pipeline);
  for (Memories& run : runs) Dispatch(pipeline, bindings, run);
}

}  // namespace passdiff::bench
